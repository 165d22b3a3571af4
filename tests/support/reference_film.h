#pragma once

#include <algorithm>
#include <vector>

#include "compile/compiled_scene.h"
#include "compile/frame_setup.h"
#include "kernels/film/film.h"
#include "kernels/path/trace_path.h"

namespace glint::test {

/// The film that `trace_path` gives, one path after another, with nothing learnt. Every scheduler is held to it.
inline std::vector<double> reference_film(const CompiledScene& compiled, const FrameParams& frame, uint32_t samples) {
    FrameSetup setup;
    setup.reset(compiled);
    setup.update(frame, [](const SceneView& view, std::span<const Ray> rays, Hit* hits) {
        std::ranges::transform(rays, hits, [&](const Ray& ray) { return BvhTracer<>{view}.closest(ray); });
    });
    SceneView scene = compiled.host_view();
    setup.apply(scene, setup.open_shells().data());
    BvhTracer<> tracer{scene};
    SampleColor color;
    SampleFeatures features;
    const Stage stage{scene, frame, {&color, frame.film.needs_features() ? &features : nullptr}};
    std::vector<double> film(size_t{frame.region.pixel_count()} * frame.film.stride);
    for (uint32_t pixel = 0; pixel < frame.region.pixel_count(); ++pixel) {
        for (uint32_t sample = 0; sample < samples; ++sample) {
            trace_path(stage, {0, pixel, sample}, tracer);
            fold_sample(frame.film, &film[size_t{pixel} * frame.film.stride], sample, color, stage.records.features);
        }
    }
    return film;
}

}  // namespace glint::test
