#include <sys/resource.h>

#include "base/json_text.h"
#include "render/renderer.h"

namespace glint {
namespace {

JsonText memory_json(const DeviceStats& counts) {
    constexpr std::array kNames{"geometry", "bvh", "textures", "materials", "lights", "film", "paths", "learning"};
    static_assert(kNames.size() == size_t(MemoryCategory::Count));
    JsonText memory;
    for (size_t i = 0; i < kNames.size(); ++i) memory.add(kNames[i], counts.memory_bytes[i]);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return memory.add("host_peak", uint64_t(usage.ru_maxrss) * 1024);
}

JsonText seconds_json(const RenderStats::Seconds& seconds) {
    JsonText json;
    json.add("load", seconds.load).add("build", seconds.build).add("render", seconds.render);
    return json.add("denoise", seconds.denoise).add("write", seconds.write).add("total", seconds.total);
}

JsonText learning_json(const LearningStats& learning) {
    JsonText json;
    return json.add("seconds", learning.seconds).add("paths", learning.paths).add("cells", learning.cells);
}

JsonText light_paths_json(const LightPathStats& light) {
    JsonText json;
    json.add("pilot_seconds", light.pilot_seconds).add("paths", light.paths);
    return json.add("paths_in_sample", light.paths_in_sample).add("missed", double(light.missed));
}

}  // namespace

std::string stats_json(const RenderStats& stats) {
    JsonText stages;
    for (const StageTime& stage : stats.counts.stages) stages.add(stage.name, stage.seconds);
    JsonText json;
    json.add("glint", GLINT_VERSION).add("device", stats.device).add("device_description", stats.device_description);
    json.add("width", stats.width).add("height", stats.height).add("seed", stats.seed);
    json.add("spp", stats.spp).add("resumed_spp", stats.resumed_spp).add("mean_spp", stats.mean_spp);
    json.add("interrupted", stats.interrupted).add("triangles", stats.triangles).add("rays", stats.rays());
    json.add("closest_rays", stats.counts.closest_rays).add("shadow_rays", stats.counts.shadow_rays);
    json.add("dropped_samples", stats.counts.dropped_samples);
    json.add("rays_per_second", stats.seconds.render > 0 ? double(stats.rays()) / stats.seconds.render : 0);
    json.add("seconds", seconds_json(stats.seconds)).add("stage_seconds", stages);
    json.add("learning", learning_json(stats.counts.learning));
    json.add("light_paths", light_paths_json(stats.counts.light_paths));
    json.add("memory_bytes", memory_json(stats.counts));
    return json.on_many_lines();
}

}  // namespace glint
