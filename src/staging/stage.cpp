#include "staging/stage.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "scene/extent.h"
#include "scene/lighting.h"
#include "staging/adjusted_animation.h"
#include "staging/best_side.h"
#include "staging/framing.h"

namespace glint {
namespace {

constexpr float kGroundAlbedo = 0.55F;
/// In radii of the model. The edge is then out of the picture.
constexpr float kGroundRadius = 100;
/// In radii too. A flat model would otherwise lie in the ground's own plane.
constexpr float kGap = 4e-4F;

/// The visible objects' boxes, in a space whose +Y is up.
struct Part {
    size_t index;
    Bounds box;
};

std::vector<Part> visible_parts(const Scene& scene, const Affine& to_level) {
    const std::vector<Bounds> local = local_bounds(scene);
    std::vector<Part> parts;
    for (size_t i = 0; i < local.size(); ++i) {
        const Object& object = scene.objects[i];
        if (object.visible && !local[i].empty())
            parts.push_back({i, transformed(local[i], to_level * object.to_world)});
    }
    return parts;
}

template <class Test>
Bounds bounds_without(const std::vector<Part>& parts, const Test& left_out) {
    Bounds bounds;
    for (const Part& part : parts) {
        if (!left_out(part)) bounds.add(part.box);
    }
    return bounds;
}

bool glows_evenly(const Scene& scene, const Part& part) {
    const uint32_t material = scene.objects[part.index].material;
    return gives_light(scene, material) && !scene.materials[material][Param::EmissionColor].textured();
}

std::vector<size_t> find_lamps(const Scene& scene, const std::vector<Part>& parts, bool is_model) {
    const auto glows = [&](const Part& part) { return glows_evenly(scene, part); };
    const Bounds body = bounds_without(parts, glows);
    std::vector<size_t> lamps;
    for (const Part& part : parts) {
        if (body.empty() || !glows(part)) continue;
        const Input& color = scene.materials[scene.objects[part.index].material][Param::BaseColor];
        const bool only_glows = max_component(color.value) == 0;
        const float gap = max_component(max(part.box.low - body.high, body.low - part.box.high));
        const bool apart = gap > (only_glows ? 0.05F : 0.5F) * body.radius();
        if (apart || (only_glows && !is_model)) lamps.push_back(part.index);
    }
    return lamps;
}

/// A flat thing under all the rest and much wider, which would be framed instead of it.
std::optional<size_t> find_floor(const Scene& scene, std::vector<Part> parts) {
    std::erase_if(parts, [&](const Part& part) { return glows_evenly(scene, part); });
    if (parts.size() < 2) return std::nullopt;
    const auto width = [](const Part& part) { return min(part.box.extent().x, part.box.extent().z); };
    const Part& widest = *std::ranges::max_element(parts, {}, width);
    const Bounds rest = bounds_without(parts, [&](const Part& part) { return &part == &widest; });
    const bool flat = widest.box.extent().y < 0.02F * width(widest);
    const bool beneath = widest.box.high.y < rest.low.y + 0.1F * rest.extent().y;
    // Small parts on a board are no reason to take the board away.
    const bool wide = width(widest) > 3 * max_component(rest.extent()) && rest.extent().y > 4 * widest.box.extent().y;
    return flat && beneath && wide ? std::optional(widest.index) : std::nullopt;
}

void clear_the_set(Scene& scene, const Affine& level, bool is_model, Diagnostics& diagnostics) {
    std::vector<Part> parts = visible_parts(scene, inverse(level));
    const std::optional<size_t> floor = find_floor(scene, parts);
    std::erase_if(parts, [&](const Part& part) { return part.index == floor; });
    std::vector<size_t> hidden = find_lamps(scene, parts, is_model);
    if (!hidden.empty()) diagnostics.note("", "--stage sets aside a glowing object as a lamp", hidden.size());
    if (floor) {
        diagnostics.note("", fmt::format("--stage sets aside {} as a floor", quote(scene.objects[*floor].name)));
        hidden.push_back(*floor);
    }
    const auto hide = [hidden](Scene& set) {
        for (const size_t index : hidden) {
            if (index < set.objects.size()) set.objects[index].visible = false;
        }
    };
    hide(scene);
    AdjustedAnimation::wrap(scene, [hide](const Animation& animation, Scene& posed, float seconds) {
        animation.pose(posed, seconds);
        hide(posed);
    });
    for (Light& light : scene.lights) light.visible = false;
    scene.fog.reset();
}

void add_ground(Scene& scene, std::span<const Vec3> points, Vec3 up, const RenderOptions& options) {
    Bounds box;
    float lowest = -furthest_along(scene, -up);
    for (const Vec3& point : points) {
        box.add(point);
        if (options.frame_range) lowest = min(lowest, dot(point, up));
    }
    const Vec3 middle = box.center() + up * (lowest - kGap * box.radius() - dot(box.center(), up));
    Material paint = matte(splat(kGroundAlbedo));
    paint.name = kStageGround;
    const uint32_t material = add_material(scene, std::move(paint));
    scene.objects.push_back(
        {.name = std::string(kStageGround),
         .shape = Shape::Disk,
         .material = material,
         .to_world = translation(middle) * look_at({0, 0, 0}, -up) * scaling(splat(kGroundRadius * box.radius())),
         .shadow_catcher = options.transparent.value_or(scene.settings.transparent_background)});
}

}  // namespace

void set_stage(Scene& scene, const RenderOptions& options, bool is_model, Diagnostics& diagnostics) {
    const Vec3 up = up_axis(options);
    const Affine level = level_frame(up);
    clear_the_set(scene, level, is_model, diagnostics);
    const std::vector<Vec3> points =
        options.frame_range && scene.animation ? points_in_motion(scene) : outline_points(scene);
    const Side side = best_side(scene, points, level);

    Camera camera = camera_on(side, level);
    camera.name = "stage";
    if (shows_only_its_back(scene, points, camera)) {
        for (Material& material : scene.materials) material.culls_back = false;  // It lies on its face.
    }
    scene.active_camera = uint32_t(scene.cameras.size());
    scene.cameras.push_back(fit_camera(camera, points, aspect_ratio(scene.settings), kStageFill));
    // The studio's lights are placed for the usual view, and follow the camera around.
    const float turn = radians(side.azimuth_degrees - Side().azimuth_degrees);
    scene.sky = {.kind = SkyKind::Studio, .orientation = level * rotation({0, 1, 0}, turn)};
    scene.settings.display = {.tone_map = is_all_unlit(scene) ? ToneMap::Srgb : ToneMap::PbrNeutral};
    if (std::ranges::any_of(points, [&](const Vec3& point) { return point != points.front(); }))
        add_ground(scene, points, up, options);
}

bool match_stage_ground(std::span<Object> objects, bool transparent) {
    const auto ground = std::ranges::find(objects, kStageGround, &Object::name);
    return ground != objects.end() && std::exchange(ground->shadow_catcher, transparent) != transparent;
}

}  // namespace glint
