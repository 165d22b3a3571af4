// Takes the back end's place in a build without the SPIR-V compiler.
#include "device/opencl/opencl_backend.h"

namespace glint {
namespace {

constexpr const char* kReason = "this build has no OpenCL back end: " GLINT_NO_OPENCL_REASON;

}  // namespace

OpenClReport probe_opencl() { return {.problem = kReason}; }

std::unique_ptr<Device> open_opencl_device(int /*index*/, Diagnostics& /*diagnostics*/, const ShowCompiling& /*show*/) {
    throw DeviceError(kReason);
}

}  // namespace glint
