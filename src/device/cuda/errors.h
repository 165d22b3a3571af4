#pragma once

#include <cuda_runtime.h>

#include <string>
#include <string_view>

#include "device/gpu/queue.h"

namespace glint::cuda {

using namespace gpu;

/// What went wrong and what to do about it, in the user's terms, ending with the error's number.
std::string explain(cudaError_t error);

/// `action` completes "CUDA could not ...". Throws StickyDeviceError, OutOfDeviceMemory or DeviceError.
void check(cudaError_t error, std::string_view action);

/// For calls made while cleaning up. An error that matters is sticky, and the next checked call reports it.
inline void tolerate(cudaError_t /*error*/) {}

/// "13.0" for 13000.
std::string version_text(int version);

}  // namespace glint::cuda
