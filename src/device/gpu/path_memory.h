#pragma once

#include "device/gpu/buffer.h"

namespace glint::gpu {

struct PathCapacity {
    uint32_t paths;  ///< A multiple of kBlockSize.
    uint32_t slots;
};

/// One allocation that holds all the arrays of paths, queues and sample slots.
class PathMemory {
public:
    explicit PathMemory(Queue& queue) : queue_(queue), buffer_(queue) {}

    /// Points the wave at arrays that suit its scene, film and schedule. Gives less than is wanted if memory is short.
    PathCapacity assign(Wave& wave, PathCapacity wanted);
    void release() { buffer_.resize(0); }
    size_t bytes() const { return buffer_.capacity(); }

private:
    Queue& queue_;
    DeviceBuffer buffer_;
};

}  // namespace glint::gpu
