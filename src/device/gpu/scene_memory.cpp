#include "device/gpu/scene_memory.h"

#include <fmt/format.h>

namespace glint::gpu {
namespace {

std::map<std::string_view, ArrayInfo> list_arrays(const CompiledScene& scene) {
    std::map<std::string_view, ArrayInfo> arrays;
    scene.view([&](const ArrayInfo& array) {
        arrays.emplace(array.name, array);
        return array.data;
    });
    return arrays;
}

}  // namespace

SceneView SceneMemory::update(const CompiledScene& scene) {
    // Free before allocating, so that the old scene and the new one need not fit together.
    const auto wanted = list_arrays(scene);
    std::erase_if(arrays_, [&](const auto& entry) {
        const auto found = wanted.find(entry.first);
        return found == wanted.end() || !entry.second.buffer.suits(found->second.bytes);
    });

    uploaded_bytes_ = 0;
    return scene.view([&](const ArrayInfo& info) {
        Array& array = arrays_.try_emplace(info.name, queue_).first->second;
        if (array.version != info.version) {
            array.buffer.resize(info.bytes);
            queue_.upload(array.buffer.as<void>(), info.data, info.bytes);
            array.category = info.category;
            array.version = info.version;
            uploaded_bytes_ += info.bytes;
        }
        return array.buffer.as<const void>();
    });
}

void SceneMemory::add_to(DeviceStats& stats) const {
    for (const auto& [name, array] : arrays_) stats.memory_bytes[size_t(array.category)] += array.buffer.capacity();
    stats.uploaded_bytes = uploaded_bytes_;
}

std::string describe_size(const CompiledScene& scene) {
    constexpr std::array kNames{"geometry", "BVH", "textures", "materials", "lights", "film", "paths", "learning"};
    static_assert(kNames.size() == size_t(MemoryCategory::Count));
    std::array<size_t, kNames.size()> bytes{};
    for (const auto& [name, array] : list_arrays(scene)) bytes[size_t(array.category)] += array.bytes;

    size_t total = 0;
    std::vector<std::string> parts;
    for (size_t i = 0; i < bytes.size(); ++i) {
        total += bytes[i];
        if (bytes[i] >= 50'000) parts.push_back(fmt::format("{} {}", kNames[i], megabytes(bytes[i])));
    }
    return parts.empty() ? megabytes(total) : fmt::format("{} ({})", megabytes(total), fmt::join(parts, ", "));
}

}  // namespace glint::gpu
