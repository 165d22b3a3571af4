#pragma once

#include "device/learner.h"

namespace glint {

/// What light paths need of a device.
class LightEngine {
public:
    /// In the device's memory. It keeps its contents until the next call.
    virtual std::byte* light_memory(size_t bytes) = 0;
    /// How much of that is best, if one sample needs no more.
    virtual size_t light_budget() const = 0;
    virtual void fill_memory(void* to, int byte, size_t bytes) = 0;
    virtual void write_memory(void* to, const void* from, size_t bytes) = 0;
    virtual void read_memory(void* to, const void* from, size_t bytes) = 0;
    /// The frame is the device's own with a plan, or a pilot.
    virtual void run_paths(const FrameParams& frame, const RenderPass& pass, const Recall& recall) = 0;
    /// What a sample that has been reached reads.
    virtual Recall recall_at(uint64_t sample) = 0;

protected:
    ~LightEngine() = default;
};

}  // namespace glint
