// As trace_path.h, for a light path.
#pragma once

#include "kernels/light_paths/bounce.h"
#include "kernels/path/trace_path.h"

namespace glint {

/// One copy of it keeps a GPU's code small.
GLINT_HD_CALL Departures<OnePath> light_bounce_one(const Stage& stage, const PathRefs<OnePath>& refs) {
    return light_bounce(OnePath{}, stage, refs);
}

template <class Tracer>
GLINT_HD bool advance_light_path(const Stage& stage, PathState& path, MediumStack& media, Tracer& tracer) {
    Hit hit = tracer.closest(path.ray);
    if (in_medium(stage.scene, path.ray)) cross_medium(stage, path, media, hit);
    ShadowRay shadow{};
    MediumStack shadow_media{};
    const Departures<OnePath> left = light_bounce_one(stage, {path, media, hit, shadow, shadow_media});
    if (left.shadowed) trace_shadow(stage, shadow, shadow_media, stage.record_of(path), tracer);
    return bool(left.continuing);
}

}  // namespace glint
