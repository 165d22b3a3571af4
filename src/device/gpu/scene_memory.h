#pragma once

#include <map>

#include "device/device.h"
#include "device/gpu/buffer.h"

namespace glint::gpu {

/// The device's copy of a scene's arrays.
class SceneMemory {
public:
    explicit SceneMemory(Queue& queue) : queue_(queue) {}

    /// Starts the upload of every array that differs from the device's copy.
    SceneView update(const CompiledScene& scene);
    void clear() { arrays_.clear(); }

    void add_to(DeviceStats& stats) const;

private:
    struct Array {
        explicit Array(Queue& queue) : buffer(queue) {}

        DeviceBuffer buffer;
        MemoryCategory category{};
        uint64_t version = 0;  ///< 0 is that of an empty array.
    };

    Queue& queue_;
    std::map<std::string_view, Array> arrays_;
    size_t uploaded_bytes_ = 0;
};

/// "812.0 MB (geometry 96.2 MB, textures 715.8 MB)"
std::string describe_size(const CompiledScene& scene);

}  // namespace glint::gpu
