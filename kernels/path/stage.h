// What a scheduler gives the stages.
#pragma once

#include "kernels/exec/executor.h"
#include "kernels/path/frame_params.h"
#include "kernels/path/state.h"
#include "kernels/scene_view.h"

namespace glint {

/// Which sample a slot holds. The pixel is one of the frame's region.
struct SampleRequest {
    uint32_t slot, pixel, sample;
};

/// What all paths share.
struct Stage {
    const SceneView& scene;
    const FrameParams& frame;
    SampleRecords records;

    GLINT_HD SampleRecord record_of(const PathState& path) const { return records[path.progress.slot]; }
};

/// If not, any hit stops a shadow ray of this frame.
GLINT_HD bool shadows_may_pass(const SceneView& scene, const FrameParams& frame) {
    return scene.features & (frame.from_lights ? kScenePassable | kSceneCulling : kScenePassable);
}

/// Where each path of a set is kept.
template <class Paths>
struct PathRefs {
    Ref<Paths, PathState> state;
    Ref<Paths, MediumStack> media;
    Ref<Paths, Hit> hit;
    Ref<Paths, ShadowRay> shadow;
    Ref<Paths, MediumStack> shadow_media;
};

template <class Paths>
struct Departures {
    Paths continuing;  ///< Their rays are to be traced next.
    Paths shadowed;    ///< They have a shadow ray.
};

}  // namespace glint
