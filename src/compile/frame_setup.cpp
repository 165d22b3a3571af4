#include "compile/frame_setup.h"

#include <algorithm>

#include "compile/lights/portal_finder.h"
#include "compile/shells/open_shells.h"
#include "kernels/camera/camera.h"
#include "kernels/media/enclosure.h"

namespace glint {
namespace {

bool same_view(const CameraData& a, const CameraData& b) {
    return a.to_world == b.to_world && a.half_extent == b.half_extent && a.shift == b.shift &&
           a.projection == b.projection && a.near_clip == b.near_clip && a.far_clip == b.far_clip &&
           a.distortion == b.distortion;
}

std::optional<MediumStack> find_camera_media(const SceneView& scene, const CameraData& camera) {
    constexpr int kSide = 5;
    if (scene.enclosures.empty()) return std::nullopt;
    // An orthographic camera's rays start all over the scene.
    if (camera.projection == Projection::Orthographic) return MediumStack{outside_everything()};
    const MediumStack middle = enclosing_media(scene, camera_ray(camera, {0.5F, 0.5F}).origin);
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const Vec2 place{float(column) / (kSide - 1), float(row) / (kSide - 1)};
            const MediumStack other = enclosing_media(scene, camera_ray(camera, place, {place.x, 1 - place.y}).origin);
            if (!std::ranges::equal(other.nesting.entered, middle.nesting.entered))
                return MediumStack{outside_everything()};
        }
    }
    return middle.nesting.empty() ? std::nullopt : std::optional(middle);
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
        indoors_ = host_.lights.kinds > 0 && is_indoors(opened, pinhole, trace);
        camera_ = frame.camera;
    }
    camera_media_ = find_camera_media(host_, frame.camera);
    ground_truth_ = frame.filter == PixelFilter::Center;
}

void FrameSetup::apply(SceneView& view, const uint8_t* open) const {
    view.features = host_.features;
    if (!open_.empty()) view.features |= kSceneOpenShells | kSceneCutouts;
    if (ground_truth_) view.features |= kSceneGroundTruth;
    if (camera_media_) view.features |= kSceneCameraInside;
    view.camera_media = camera_media_.value_or(MediumStack{});
    view.shells.open = {open, open_.size()};
    view.lights.portals = portals_;
    view.learnt.unlearnt.lights = unlearnt_preference(indoors_ && host_.lights.kinds > 1);
    view.lights.indoors = indoors_;
}

}  // namespace glint
