#include "device/cuda/errors.h"

#include <fmt/format.h>

#include <algorithm>

namespace glint::cuda {
namespace {

/// An uncorrectable memory fault (214), and all of which driver_types.h says that the process must be relaunched.
/// They are numbers because CUDA 12.0 has no names for some.
bool is_sticky(cudaError_t error) {
    constexpr int kSticky[] = {214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    return std::ranges::count(kSticky, int(error)) != 0;
}

/// The runtime gives one error for a missing driver and for an old one.
std::string explain_driver() {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
    return fmt::format("the NVIDIA driver supports CUDA {}, and this build needs CUDA {}: update the driver",
                       version_text(driver), CUDART_VERSION / 1000);
}

std::string cause(cudaError_t error) {
    switch (error) {
        case cudaErrorMemoryAllocation: return "there is not enough free memory";
        case cudaErrorStubLibrary:
            return "the toolkit's stub of libcuda was loaded in place of the driver: take its stubs folder out of "
                   "LD_LIBRARY_PATH";
        case cudaErrorInsufficientDriver: return explain_driver();
        case cudaErrorDevicesUnavailable: return "the GPU is reserved by another process, or closed to computing";
        case cudaErrorNoDevice: return "the NVIDIA driver sees no GPU, or CUDA_VISIBLE_DEVICES hides them all";
        case cudaErrorInvalidDevice: return "there is no GPU of that number";
        case cudaErrorNoKernelImageForDevice:
            return "this build has no code for the GPU: build again on this machine (sm_75 is the oldest that works)";
        case cudaErrorECCUncorrectable: return "the GPU's memory has a fault that could not be corrected";
        case cudaErrorInvalidGraphicsContext: return "no OpenGL context of an NVIDIA GPU is current";
        case cudaErrorUnsupportedPtxVersion:
            return "the NVIDIA driver is too old to compile this build's code for the GPU: update the driver, or "
                   "build again on this machine";
        case cudaErrorLaunchTimeout:
            return "the display's watchdog stopped a kernel: try GLINT_CUDA_TUNE=paths=65536,steps=16";
        case cudaErrorSystemDriverMismatch:
            return "the NVIDIA kernel module and libcuda differ in version, as after a driver update: reboot";
        case cudaErrorCompatNotSupportedOnDevice:
            return "this GPU cannot use the CUDA compatibility package: remove it, or update the driver";
        default: return cudaGetErrorString(error);
    }
}

}  // namespace

std::string explain(cudaError_t error) { return fmt::format("{} (CUDA error {})", cause(error), int(error)); }

void check(cudaError_t error, std::string_view action) {
    if (error == cudaSuccess) return;
    const std::string message = fmt::format("CUDA could not {}: {}", action, explain(error));
    if (is_sticky(error)) throw StickyDeviceError(message + "; only a new process can use the GPU again");
    if (error == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace glint::cuda
