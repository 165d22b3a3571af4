#include "device/opencl/commands.h"

#include <fmt/format.h>

namespace glint::opencl {

Commands::Commands(cl_context context, cl_device_id device) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    queue_ = create<CommandQueue>("create a queue", cl().CreateCommandQueueWithProperties, context, device, properties);
}

void Commands::wait_for(const Event& event, std::string_view action) {
    cl_event handle = event.get();
    look_at_ended(cl().WaitForEvents(1, &handle), action);
}

void Commands::finish(std::string_view action) { look_at_ended(cl().Finish(queue_.get()), action); }

void Commands::drain() noexcept {
    try {
        finish("finish its work");
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a failure that lasts has been noted.
    }
    pending_.clear();
}

/// Such a call may be the first to tell of earlier work that has failed.
void Commands::check_start(cl_int error, std::string_view action) {
    if (error != CL_SUCCESS) finish(action);
    check(error, action);
}

void Commands::require_sound() const {
    if (!failure_.empty()) throw StickyDeviceError(failure_);
}

void Commands::look_at_ended(cl_int waited, std::string_view action) {
    const auto fail = [&](cl_int error) {
        failure_ =
            fmt::format("OpenCL could not {}: {}; only a new process can use the device again", action, explain(error));
        require_sound();
    };
    for (; !pending_.empty(); pending_.pop_front()) {
        const auto status =
            ask<cl_int>(action, cl().GetEventInfo, pending_.front().get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (status > CL_COMPLETE) break;
        // Memory may be found missing only when it is first used.
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            cl().Finish(queue_.get());
            pending_.clear();
            check(status, action);
        }
        if (status != CL_COMPLETE) fail(status);
    }
    if (waited == CL_OUT_OF_RESOURCES || waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) fail(waited);
    check(waited, action);
}

}  // namespace glint::opencl
