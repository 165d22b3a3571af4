// OpenCL's functions, its errors, and owners of what it hands out.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "device/gpu/queue.h"

namespace glint::opencl {

using namespace gpu;

// clang-format off
#define GLINT_OPENCL_FUNCTIONS(X)                                                                                      \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(ReleaseContext)           \
    X(CreateProgramWithIL) X(CreateProgramWithBinary) X(BuildProgram) X(GetProgramInfo) X(GetProgramBuildInfo)         \
    X(ReleaseProgram) X(CreateKernel) X(GetKernelSubGroupInfo) X(SetKernelArg)               \
    X(ReleaseKernel) X(CreateCommandQueueWithProperties) X(Flush) X(Finish) X(ReleaseCommandQueue) X(CreateBuffer)     \
    X(ReleaseMemObject)                             X(EnqueueFillBuffer) X(EnqueueWriteBuffer) X(EnqueueReadBuffer)    \
    X(EnqueueNDRangeKernel) X(WaitForEvents) X(GetEventInfo) X(GetEventProfilingInfo) X(ReleaseEvent)
// clang-format on

struct Api {
#define GLINT_MEMBER(name) decltype(&cl##name) name;  // NOLINT(bugprone-macro-parentheses): it is a declarator.
    GLINT_OPENCL_FUNCTIONS(GLINT_MEMBER)
#undef GLINT_MEMBER
};

/// Opens the loader the first time. Throws a DeviceError if there is none.
const Api& cl();

/// What went wrong, in the user's terms, ending with the error's number.
std::string explain(cl_int error);

/// `action` completes "OpenCL could not ...". Throws OutOfDeviceMemory or DeviceError.
void check(cl_int error, std::string_view action);

/// A failed release leaves nothing to do.
template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { (cl().*Release)(handle); }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Context = Owned<cl_context, &Api::ReleaseContext>;
using Program = Owned<cl_program, &Api::ReleaseProgram>;
using KernelObject = Owned<cl_kernel, &Api::ReleaseKernel>;
using CommandQueue = Owned<cl_command_queue, &Api::ReleaseCommandQueue>;
using Memory = Owned<cl_mem, &Api::ReleaseMemObject>;
using Event = std::shared_ptr<_cl_event>;

/// For the functions that take a place for their error as their last argument.
template <class Owner>
Owner create(std::string_view action, auto function, auto... arguments) {
    cl_int error = CL_SUCCESS;
    Owner made(function(arguments..., &error));
    check(error, action);
    return made;
}

/// For the functions that end with a size, a place for the answer and one for its size.
template <class T>
T ask(std::string_view action, auto function, auto... arguments) {
    T answer{};
    if constexpr (std::is_same_v<T, std::string>) {
        size_t size = 0;
        check(function(arguments..., 0, nullptr, &size), action);
        answer.resize(size);
        if (size != 0) check(function(arguments..., size, answer.data(), nullptr), action);
        return answer.substr(0, answer.find('\0'));
    } else {
        check(function(arguments..., sizeof(T), &answer, nullptr), action);
        return answer;
    }
}

}  // namespace glint::opencl
