#include "device/gpu/buffer.h"

#include <fmt/format.h>

#include <utility>

namespace glint::gpu {

DeviceBuffer::~DeviceBuffer() {
    try {
        resize(0);
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): an error that matters meets the next call too.
    }
}

void DeviceBuffer::resize(size_t bytes) {
    if (suits(bytes) && (bytes != 0 || capacity_ == 0)) return;
    capacity_ = 0;
    if (memory_ != nullptr) queue_.release(std::exchange(memory_, nullptr));
    if (bytes == 0) return;
    memory_ = queue_.allocate(bytes);
    capacity_ = bytes;
}

std::string megabytes(size_t bytes) { return fmt::format("{:.1f} MB", double(bytes) / 1e6); }

}  // namespace glint::gpu
