#include <fmt/core.h>

#include <algorithm>

#include "staging/framing.h"
#include "viewer/actions/camera.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

constexpr float kSensorHalfHeightMm = 12;  // Of 35 mm film.

void scene_camera_rows(Session& session) {
    const std::shared_ptr<const Scene> scene = session.document.scene();
    const std::vector<Camera>& cameras = scene->cameras;
    const auto name = [&](uint32_t i) {
        return cameras[i].name.empty() ? fmt::format("Camera {}", i) : cameras[i].name;
    };
    auto current = uint32_t(std::ranges::find(cameras, session.document.camera()) - cameras.begin());
    ui::label("Look through");
    if (ui::long_choice("camera", current < cameras.size() ? name(current) : "Free view", uint32_t(cameras.size()),
                        name, current)) {
        adopt_camera(session, cameras[current]);
    }
    if (!ui::button("", "Keep this view as a camera")) return;
    Camera camera = session.document.camera();
    camera.name = fmt::format("Camera {}", cameras.size());
    session.document.edit("Add camera", [&](Scene& edited) { edited.cameras.push_back(camera); });
    session.document.move_camera(camera);
}

bool lens_rows(const Scene& scene, Camera& camera, float distance) {
    bool changed = ui::choice("Projection", camera.projection, std::array{"Perspective", "Orthographic"});
    if (camera.projection == Projection::Orthographic) {
        if (changed) camera.orthographic_size = 2 * distance * std::tan(radians(camera.fov_degrees) / 2);
        float height = camera.orthographic_size;
        if (!ui::option_slider("Height", "orthographic", height, {0, 2 * distance})) return changed;
        camera.orthographic_size = height > 0 ? height : 2 * model_bounds(scene).radius();
        return camera.orthographic_size > 0;
    }
    changed |= ui::option_slider("Field of view", "fov", camera.fov_degrees, {1, 120, "%.1f°"});
    float focal_length = kSensorHalfHeightMm / std::tan(radians(camera.fov_degrees) / 2);
    if (ui::slider("Focal length", focal_length, {8, 200, 1, 5000, "%.0f mm"})) {
        camera.fov_degrees = degrees(2 * std::atan(kSensorHalfHeightMm / focal_length));
        changed = true;
    }
    ui::tooltip("On a sensor 24 mm high");
    return changed;
}

bool focus_rows(Session& session, Camera& camera, float distance) {
    const bool was_pinhole = camera.aperture_radius == 0;
    bool changed = ui::option_slider("Aperture radius", "aperture", camera.aperture_radius, {0, distance / 30});
    if (changed && was_pinhole && camera.focus_distance == Camera{}.focus_distance) camera.focus_distance = distance;
    ui::label("Focus distance", ImGui::GetFrameHeight() + scaled(2));
    changed |= ui::bar("focus", camera.focus_distance, ui::option_range("focus-distance", {0, 2 * distance}));
    ui::option_tooltip("focus-distance");
    ImGui::SameLine(0, scaled(2));
    if (ui::icon_button(icons::kDropper, "Click a point to focus on (Ctrl+click)", session.picking_focus)) {
        session.picking_focus = !session.picking_focus;
    }
    return changed;
}

bool shift_rows(Camera& camera) {
    constexpr ui::Range kRange{-0.5F, 0.5F, -100, 100};
    const bool changed = ui::slider("Rightwards", camera.shift.x, kRange);
    return ui::slider("Upwards", camera.shift.y, kRange) || changed;
}

bool clipping_rows(Camera& camera, float distance) {
    bool changed =
        ui::slider("Near", camera.near_clip, {0, 2 * distance, 0, min(camera.far_clip * 0.999F, 1e15F), "%.4g"});
    if (bool limited = is_finite(camera.far_clip); ui::toggle("Clip far", limited)) {
        camera.far_clip = limited ? camera.near_clip + 4 * distance : kInfinity;
        changed = true;
    }
    if (!is_finite(camera.far_clip)) return changed;
    return ui::slider("Far", camera.far_clip, {0, 4 * distance, camera.near_clip * 1.001F + 1e-6F, 1e15F, "%.4g"}) ||
           changed;
}

void placement_rows(Session& session) {
    Viewpoint viewpoint = session.viewpoint;
    const Vec3d anchor = session.document.scene()->anchor;
    ui::point("Position", viewpoint.from, anchor, view_scale(session) / 500);
    ui::point("Target", viewpoint.at, anchor, view_scale(session) / 500);
    constexpr std::array kUps{Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    if (int up = int(std::ranges::find(kUps, viewpoint.up) - kUps.begin());
        ui::choice("Up", up, std::array{"+Y", "+Z"})) {
        viewpoint.up = kUps[up];
    }
    if (viewpoint != session.viewpoint) move_to(session, viewpoint);
    if (ui::button("", "Frame all")) frame_all(session);
}

}  // namespace

void camera_panel(Session& session) {
    scene_camera_rows(session);
    Camera camera = with_vertical_fov(session.document.camera(), session.picture_size());
    const float distance = view_scale(session);
    bool changed = ui::section("Lens") && lens_rows(*session.document.scene(), camera, distance);
    changed |= ui::section("Depth of field", true, camera.aperture_radius > 0) && focus_rows(session, camera, distance);
    if (ui::section("Placement")) placement_rows(session);
    changed |= ui::section("Shift", false, camera.shift != Vec2{0, 0}) && shift_rows(camera);
    changed |= ui::section("Clipping", false) && clipping_rows(camera, distance);
    if (!changed) return;
    session.document.edit_lens(camera);
    move_to(session, session.viewpoint);
}

}  // namespace glint::viewer
