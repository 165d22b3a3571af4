// What the drivers say of their devices.
#pragma once

#include "device/opencl/api.h"
#include "device/opencl/opencl_backend.h"

namespace glint::opencl {

struct Card : OpenClCard {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    /// All that a compiled program depends on, besides its SPIR-V.
    std::string identity;
    std::string build_options;
    bool is_intel_gpu = false;
    bool has_sub_groups = false;
    uint32_t compute_units = 1;
    uint32_t resident_threads = 0;  ///< On each of those. OpenCL does not say, so this is typical of the vendor's.
    size_t largest_buffer = 0;

    std::string id() const { return "opencl:" + std::to_string(index); }
};

/// Throws a DeviceError if there is no such device, or it cannot be used.
Card find_card(int index);

}  // namespace glint::opencl
