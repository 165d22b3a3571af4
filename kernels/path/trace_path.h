// One path at a time. A Tracer is anything with `Hit closest(const Ray&)` and `bool occluded(const Ray&)`, both
// honouring cut-outs.
#pragma once

#include "kernels/path/bounce.h"
#include "kernels/path/shadow.h"
#include "kernels/path/start.h"

namespace glint {

/// Takes a path through every stage once. False if it has ended. A scene with media needs all kinds.
template <ShadeKinds Kinds, class Tracer>
GLINT_HD bool advance_path(const Stage& stage, PathState& path, MediumStack& media, Tracer& tracer) {
    Hit hit = tracer.closest(path.ray);
    if (Kinds == kAllKinds && in_medium(stage.scene, path.ray)) cross_medium(stage, path, media, hit);
    ShadowRay shadow{};
    MediumStack shadow_media{};
    const Departures<OnePath> left = bounce<Kinds>(OnePath{}, stage, {path, media, hit, shadow, shadow_media});
    if (left.shadowed)
        trace_shadow<Kinds == kAllKinds>(stage.scene, stage.frame, shadow, shadow_media, stage.record_of(path), tracer);
    return bool(left.continuing);
}

/// Fills one sample's record. The tests hold every scheduler to this, bit for bit.
template <class Tracer>
GLINT_HD void trace_path(const Stage& stage, const SampleRequest& request, Tracer& tracer) {
    PathState path = start_paths(OnePath{}, stage, request);
    MediumStack media{};
    while (advance_path<kAllKinds>(stage, path, media, tracer)) {
    }
}

}  // namespace glint
