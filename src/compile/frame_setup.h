#pragma once

#include <optional>

#include "compile/compiled_scene.h"
#include "compile/trace_rays.h"

namespace glint {

/// The parts of a SceneView that depend on the frame: which shells are open, the portals, whether it is indoors,
/// and the media round the camera. They follow from the scene and the camera alone, so renders stay repeatable, and can
/// be resumed and split.
class FrameSetup {
public:
    /// Call when the scene changes.
    void reset(const CompiledScene& scene);
    /// Probes the scene, unless the camera is that of the last call.
    void update(const FrameParams& frame, const TraceRays& trace);

    /// What becomes `ShellView::open`. Empty if no shell is open.
    std::span<const uint8_t> open_shells() const { return open_; }
    /// `open` is where the device's kernels find `open_shells()`.
    void apply(SceneView& view, const uint8_t* open) const;

private:
    SceneView host_{};
    std::span<const Shell> shells_;
    std::optional<CameraData> camera_;
    std::vector<uint8_t> open_;
    Portals portals_{};
    std::optional<MediumStack> camera_media_;  ///< As in SceneView; none if all rays start outside.
    bool indoors_ = false, ground_truth_ = false;
};

}  // namespace glint
