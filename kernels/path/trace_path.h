// The stages of a path in a plain loop. A Tracer has `Hit closest(const Ray&)` and `bool occluded(const Ray&)`, both
// honouring cut-outs.
#pragma once

#include "kernels/light_paths/join.h"
#include "kernels/path/bounce.h"
#include "kernels/path/shadow.h"
#include "kernels/path/start.h"

namespace glint {

/// One copy of it keeps a kernel small.
GLINT_HD_CALL bool join_one(const Stage& stage, const PathRefs<OnePath>& refs) {
    return bool(join(OnePath{}, stage, refs));
}

/// Takes a path through every stage once. False if it has ended. Media and light paths need all kinds.
template <ShadeKinds Kinds, class Tracer>
GLINT_HD bool advance_path(const Stage& stage, PathState& path, MediumStack& media, Tracer& tracer) {
    constexpr bool kGeneral = Kinds == kAllKinds;
    Hit hit = tracer.closest(path.ray);
    if (kGeneral && in_medium(stage.scene, path.ray)) cross_medium(stage, path, media, hit);
    ShadowRay shadow{};
    MediumStack shadow_media{};
    if constexpr (kGeneral) {
        if (stage.frame.plan.joins() && may_join(stage, path, hit)) {
            // Copies, so that the path itself can stay in registers.
            PathState joining = path;
            MediumStack inside = media, beyond{};
            Hit at = hit;
            ShadowRay link{};
            if (join_one(stage, {joining, inside, at, link, beyond}))
                trace_shadow(stage, link, beyond, stage.record_of(path), tracer);
        }
    }
    const Departures<OnePath> left = bounce<Kinds>(OnePath{}, stage, {path, media, hit, shadow, shadow_media});
    if (left.shadowed) trace_shadow<kGeneral>(stage, shadow, shadow_media, stage.record_of(path), tracer);
    return bool(left.continuing);
}

/// Fills one sample's record. The tests hold every scheduler to this, bit for bit.
template <class Tracer>
GLINT_HD void trace_path(const Stage& stage, const SampleRequest& request, Tracer& tracer) {
    PathState path = start_paths(OnePath{}, stage, request);
    MediumStack media{};
    start_in_media(stage.scene, path.ray, media);
    while (advance_path<kAllKinds>(stage, path, media, tracer)) {
    }
}

}  // namespace glint
