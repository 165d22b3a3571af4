#include <fmt/core.h>

#include <algorithm>

#include "edit/nodes.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/scene_cameras.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

/// Of the longer side of 35 mm film.
constexpr float kSensorMm = 36;

constexpr std::array kAspectNames{"1:1", "4:5", "2:3", "9:16", "5:4", "4:3", "3:2", "16:9", "2.39:1"};
constexpr std::array kAspects{1.0, 4 / 5.0, 2 / 3.0, 9 / 16.0, 5 / 4.0, 4 / 3.0, 3 / 2.0, 16 / 9.0, 2.39};

void camera_buttons(Session& session, const Node& camera, bool locked) {
    const bool is_default = camera.index == session.document.scene()->active_camera;
    ui::label("");
    if (ui::icon_button(locked ? icons::kLock : icons::kUnlock, "Lock it against changes", locked))
        lock_camera(session, camera.id, !locked);
    ImGui::SameLine();
    if (ui::icon_button(icons::kStar, "Make it the one that `glint render` takes", is_default))
        make_default_camera(session, camera.id);
    ImGui::SameLine();
    if (!locked && ui::icon_button(icons::kTrash, "Delete it"))
        edit(session, "Delete", [&](SceneDraft& draft) { remove_nodes(draft, {&camera.id, 1}); });
    if (locked) ImGui::NewLine();
}

void scene_camera_rows(Session& session) {
    const std::shared_ptr<const Inventory> inventory = session.inventory();
    const SceneTree& tree = *inventory->scene->tree;
    const Node* through = session.node(session.through);
    const auto name = [&](uint32_t i) { return tree[inventory->cameras[i]].name; };
    ui::label("Look through");
    if (uint32_t row = kNone; ui::long_choice("camera", through != nullptr ? through->name : "Free view",
                                              uint32_t(inventory->cameras.size()), name, row))
        look_through(session, tree[inventory->cameras[row]].id);
    if (ui::button("", "New from this view")) return add_camera_from_view(session);
    const Node* last = session.node(session.last_camera);
    if (last == nullptr || last->kind != NodeKind::Camera) return;
    const bool locked = inventory->scene->cameras[last->index].locked;
    if (through == last) {
        if (std::string typed = last->name; ui::text_field("Name", typed))
            return edit(session, "Rename", [&](SceneDraft& draft) { rename_node(draft, last->id, typed); });
        return camera_buttons(session, *last, locked);
    }
    ui::readout("Last camera", last->name);
    const int pressed = locked ? ui::buttons("", {"Go back"}) : ui::buttons("", {"Go back", "Update"});
    if (pressed == 0) look_through(session, last->id);
    if (pressed == 1) update_camera(session, last->id);
}

/// A bar, and beside it the values that lenses are marked with.
bool marked_row(const char* name, float& value, const ui::Range& range, std::initializer_list<float> marks,
                const char* none = nullptr) {
    ui::label(name, ImGui::GetFrameHeight() + scaled(2));
    ImGui::PushID(name);
    bool changed = ui::bar("value", value, range);
    ImGui::SameLine(0, scaled(2));
    if (ui::icon_button(icons::kExpanded, "The usual values")) ImGui::OpenPopup("marks");
    if (ImGui::BeginPopup("marks")) {
        for (const float mark : marks) {
            if (!ImGui::Selectable(mark == 0 ? none : fmt::format("{:g}", mark).c_str())) continue;
            value = mark;
            changed = true;
        }
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return changed;
}

float focal_length(const Session& session) {
    const Vec2 half = session.projector().half_extent(1);
    return kSensorMm / (2 * max(half.x, half.y));
}

void lens_rows(const Session& session, Camera& camera, float distance) {
    Camera upright = with_vertical_fov(camera, session.picture_size());
    if (Projection chosen = camera.projection;
        ui::choice("Projection", chosen, std::array{"Perspective", "Orthographic", "Fisheye", "Panoramic"})) {
        upright.set_projection(chosen);
        upright.orthographic_size = 2 * distance * std::tan(radians(min(upright.fov_degrees, 179.0F)) / 2);
        if (chosen == Projection::Panoramic) upright.shift = {0, 0};
        camera = upright;
    }
    if (camera.projection == Projection::Panoramic) return;
    if (camera.projection == Projection::Fisheye) {
        if (ui::option_slider("Field of view", "fisheye", upright.fov_degrees, {1, 360, "%.1f°"})) camera = upright;
        ui::slider("Image circle", camera.image_circle_degrees, {1, 360, 1, 360, "%.0f°"});
        return;
    }
    if (camera.projection == Projection::Orthographic) {
        if (ui::option_slider("Height", "orthographic", upright.orthographic_size, {0, 2 * distance}) &&
            upright.orthographic_size > 0)
            camera = upright;
        return;
    }
    const float before = focal_length(session);
    if (float millimetres = before;
        marked_row("Focal length", millimetres, {8, 200, 1, 5000, "%.0f mm"}, {16, 24, 35, 50, 85, 100, 135, 200})) {
        camera.fov_axis = FovAxis::Larger;
        camera.fov_degrees = degrees(2 * std::atan(kSensorMm / (2 * millimetres)));
        camera.aperture_radius *= millimetres / before;  // The f-stop stays.
    }
    if (ui::option_slider("Field of view", "fov", upright.fov_degrees, {1, 120, "%.1f°"})) camera = upright;
}

void focus_rows(Session& session, Camera& camera, float distance) {
    const bool was_pinhole = camera.aperture_radius == 0;
    if (camera.projection == Projection::Perspective) {
        const float metres = focal_length(session) / 1000;
        float stop = was_pinhole ? 22 : metres / (2 * camera.aperture_radius);
        if (marked_row("F-stop", stop, {1, 22, 0.05F, 1000, was_pinhole ? "Pinhole" : "f/%.3g"},
                       {0, 1.4F, 2, 2.8F, 4, 5.6F, 8, 11, 16, 22}, "Pinhole"))
            camera.aperture_radius = stop > 0 ? metres / (2 * stop) : 0;
    }
    ui::option_slider("Aperture radius", "aperture", camera.aperture_radius, {0, distance / 30});
    if (was_pinhole && camera.aperture_radius > 0 && camera.focus_distance == Camera{}.focus_distance)
        camera.focus_distance = distance;
    ui::label("Focus distance", ImGui::GetFrameHeight() + scaled(2));
    ui::bar("focus", camera.focus_distance, ui::option_range("focus-distance", {0, 2 * distance}));
    ui::option_tooltip("focus-distance");
    ImGui::SameLine(0, scaled(2));
    const bool is_picking = session.picking == Picking::Focus;
    if (ui::icon_button(icons::kDropper, "Click a point to focus on (Ctrl+click)", is_picking))
        session.picking = is_picking ? Picking::Selection : Picking::Focus;
}

/// A calibration's further terms are kept, and are the scene file's to change.
void distortion_rows(Camera& camera) {
    const auto names = camera.projection == Projection::Fisheye ? std::array{"k1", "k2", "k3", "k4", ""}
                                                                : std::array{"k1", "k2", "p1", "p2", "k3"};
    for (size_t i = 0; i < names.size() && *names[i] != '\0'; ++i)
        ui::slider(names[i], camera.distortion[i], {-0.5F, 0.5F, -1000, 1000, "%.4f"});
    if (camera.distorts() && ui::button("", "Remove it")) {
        camera.distortion = {};
        camera.skew = 0;
    }
}

void shift_rows(Camera& camera) {
    constexpr ui::Range kRange{-0.5F, 0.5F, -100, 100};
    ui::slider("Rightwards", camera.shift.x, kRange);
    ui::slider("Upwards", camera.shift.y, kRange);
    ui::tooltip("Moves the frame without tilting the camera, so that verticals stay upright");
}

void clipping_rows(Camera& camera, float distance) {
    ui::slider("Near", camera.near_clip, {0, 2 * distance, 0, min(camera.far_clip * 0.999F, 1e15F), "%.4g"});
    if (bool limited = is_finite(camera.far_clip); ui::toggle("Clip far", limited))
        camera.far_clip = limited ? camera.near_clip + 4 * distance : kInfinity;
    if (is_finite(camera.far_clip))
        ui::slider("Far", camera.far_clip, {0, 4 * distance, camera.near_clip * 1.001F + 1e-6F, 1e15F, "%.4g"});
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

void aspect_row(Session& session) {
    RenderSettings settings = session.document.settings();
    const uint32_t longer = max(settings.width, settings.height);
    const auto size_for = [&](double aspect) {
        const uint32_t shorter = max(uint32_t(std::lround(longer * std::min(aspect, 1 / aspect))), 1U);
        return aspect > 1 ? Size{longer, shorter} : Size{shorter, longer};
    };
    const auto current =
        size_t(std::ranges::find(kAspects, Size{settings.width, settings.height}, size_for) - kAspects.begin());
    const char* shown = session.framing == Framing::Fill && !session.final_render.is_open ? "The window's"
                        : current < kAspects.size()                                       ? kAspectNames[current]
                                                                                          : "Custom";
    ui::label("Aspect");
    uint32_t row = kNone;
    if (!ui::long_choice("aspect", shown, kAspects.size(), [](uint32_t i) { return kAspectNames[i]; }, row)) return;
    settings.width = size_for(kAspects[row]).width;
    settings.height = size_for(kAspects[row]).height;
    session.document.edit_settings(settings);
    if (session.framing == Framing::Fill) session.framing = Framing::Frame;
}

void camera_panel(Session& session) {
    scene_camera_rows(session);
    if (ui::section("Frame")) {
        aspect_row(session);
        ui::choice("Guides", session.preferences.guides,
                   std::array{"None", "Thirds", "Golden section", "Centre", "Safe areas"});
    }
    const Camera before = session.document.camera();
    const Node* through = session.node(session.through);
    const float distance = view_scale(session);
    Camera camera = before;
    ImGui::BeginDisabled(through != nullptr && (through->is_light() || before.locked));
    if (ui::section("Lens")) lens_rows(session, camera, distance);
    const bool has_plane = camera.projection != Projection::Panoramic;
    if (!is_wide(camera.projection) && ui::section("Depth of field", true, camera.aperture_radius > 0))
        focus_rows(session, camera, distance);
    if (has_plane && ui::section("Shift", true, camera.shift != Vec2{0, 0})) shift_rows(camera);
    if (has_plane && camera.projection != Projection::Orthographic &&
        ui::section("Distortion", camera.distorts(), camera.distorts()))
        distortion_rows(camera);
    if (ui::section("Clipping", false)) clipping_rows(camera, distance);
    ImGui::EndDisabled();
    if (camera != before) change_lens(session, camera);
    if (ui::section("View")) placement_rows(session);
}

}  // namespace glint::viewer
