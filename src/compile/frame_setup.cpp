#include "compile/frame_setup.h"

#include <algorithm>

#include "compile/lights/portal_finder.h"
#include "compile/shells/open_shells.h"

namespace glint {
namespace {

bool same_view(const CameraData& a, const CameraData& b) {
    return a.to_world == b.to_world && a.half_extent == b.half_extent && a.shift == b.shift &&
           a.projection == b.projection && a.near_clip == b.near_clip && a.far_clip == b.far_clip;
}

}  // namespace

void FrameSetup::reset(const CompiledScene& scene) {
    host_ = scene.host_view();
    shells_ = scene.shells();
    camera_.reset();
}

void FrameSetup::update(const FrameParams& frame, const TraceRays& trace) {
    if (!camera_ || !same_view(*camera_, frame.camera)) {
        CameraData pinhole = frame.camera;
        pinhole.aperture_radius = 0;
        open_ = find_open_shells(host_, shells_, pinhole, trace);
        if (std::ranges::count(open_, 1) == 0) open_.clear();
        portals_ = {};
        ground_truth_ = false;
        SceneView opened = host_;
        apply(opened, open_.data());
        portals_ = find_portals(opened, pinhole, trace);
        indoors_ = host_.lights.kinds > 1 && is_indoors(opened, pinhole, trace);
        camera_ = frame.camera;
    }
    ground_truth_ = frame.filter == PixelFilter::Center;
}

void FrameSetup::apply(SceneView& view, const uint8_t* open) const {
    view.features = host_.features;
    if (!open_.empty()) view.features |= kSceneOpenShells | kSceneCutouts;
    if (ground_truth_) view.features |= kSceneGroundTruth;
    view.shells.open = {open, open_.size()};
    view.lights.portals = portals_;
    view.learnt.unlearnt.lights = unlearnt_preference(indoors_);
}

}  // namespace glint
