#include "device/opencl/api.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include "base/shared_library.h"

namespace glint::opencl {
namespace {

Api open_loader() {
    try {
        const SharedLibrary loader({"libOpenCL.so.1"});
#define GLINT_FIND(name) loader.function<decltype(cl##name)>("cl" #name),
        return {GLINT_OPENCL_FUNCTIONS(GLINT_FIND)};
#undef GLINT_FIND
    } catch (const DeviceError& error) {
        throw DeviceError(
            fmt::format("no loader for OpenCL 2.1 or later, such as ocl-icd-libopencl1, opens ({})", error.what()));
    }
}

const char* cause(cl_int error) {
    switch (error) {
        case CL_DEVICE_NOT_FOUND: return "its driver finds no device, or may not open one";
        case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
        case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
        case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "there is not enough free memory on the device";
        case CL_OUT_OF_RESOURCES: return "the device ran out of resources, or was reset";
        case CL_OUT_OF_HOST_MEMORY: return "the driver ran out of the computer's memory";
        case CL_BUILD_PROGRAM_FAILURE: return "the driver's compiler failed";
        case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "work on the device failed";
        case CL_PLATFORM_NOT_FOUND_KHR: return "no OpenCL driver is installed, or none loads";
        default: return "the driver refused";
    }
}

}  // namespace

const Api& cl() {
    static const Api api = open_loader();
    return api;
}

std::string explain(cl_int error) { return fmt::format("{} (OpenCL error {})", cause(error), error); }

void check(cl_int error, std::string_view action) {
    if (error == CL_SUCCESS) return;
    const std::string message = fmt::format("OpenCL could not {}: {}", action, explain(error));
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

}  // namespace glint::opencl
