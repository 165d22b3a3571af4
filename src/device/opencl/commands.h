#pragma once

#include <deque>

#include "device/opencl/api.h"

namespace glint::opencl {

/// An in-order command queue, and what has been given to it. A command that fails on the device says so only through
/// its own event, and later ones may still run, so every wait looks at all that have ended.
class Commands {
public:
    Commands(cl_context context, cl_device_id device);

    /// For the clEnqueue functions, whose first and last three arguments it supplies.
    Event enqueue(std::string_view action, auto function, auto... arguments) {
        cl_event event = nullptr;
        check_start(function(queue_.get(), arguments..., 0, nullptr, &event), action);
        return pending_.emplace_back(event, Releaser<&Api::ReleaseEvent>());
    }

    /// Until this, the driver need not start anything.
    void flush() { check_start(cl().Flush(queue_.get()), "start work"); }
    void wait_for(const Event& event, std::string_view action);
    void finish(std::string_view action);
    void drain() noexcept;

    /// Throws a StickyDeviceError once work has failed on the device: the context may then be of no use.
    void require_sound() const;

private:
    void check_start(cl_int error, std::string_view action);
    void look_at_ended(cl_int waited, std::string_view action);

    CommandQueue queue_;
    std::deque<Event> pending_;
    std::string failure_;
};

}  // namespace glint::opencl
