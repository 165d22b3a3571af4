#pragma once

#include "device/gpu/queue.h"

namespace glint::gpu {

/// Uncleared device memory. No work that uses it may be pending when it is resized or destroyed.
class DeviceBuffer {
public:
    explicit DeviceBuffer(Queue& queue) : queue_(queue) {}
    ~DeviceBuffer();
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;

    /// Loses the contents. Keeps the allocation if that is large enough and not far too large.
    void resize(size_t bytes);
    bool suits(size_t bytes) const { return bytes <= capacity_ && bytes >= capacity_ / 8; }
    size_t capacity() const { return capacity_; }

    template <class T>
    T* as() const {
        return static_cast<T*>(memory_);
    }

private:
    Queue& queue_;
    void* memory_ = nullptr;
    size_t capacity_ = 0;
};

std::string megabytes(size_t bytes);

}  // namespace glint::gpu
