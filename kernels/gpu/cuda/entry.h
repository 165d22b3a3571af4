// The kernels, as pointers that host code can launch without being compiled by nvcc.
#pragma once

#include "kernels/gpu/kernels.h"

namespace glint::gpu {

using CudaEntry = void (*)(Wave);

#define GLINT_DECLARATION(name) CudaEntry entry_of_##name();
GLINT_KERNELS(GLINT_DECLARATION)
#undef GLINT_DECLARATION

}  // namespace glint::gpu
