#pragma once

#include "kernels/math/portable.h"

namespace glint {

/// Asks a CPU for memory that will soon be read. GCC deletes a function or loop that holds only the bare built-in.
GLINT_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef GLINT_ON_GPU
    __builtin_prefetch(address);
    asm volatile("");
#endif
}

}  // namespace glint
