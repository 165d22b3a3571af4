#include "import/scene_file/camera_reader.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "import/scene_file/field_tables.h"
#include "import/scene_file/transforms.h"

namespace glint::scene_file {
namespace {

void read_intrinsics(Camera& camera, const JsonValue& json) {
    if (!json.is_array() || json.items().size() != 3) json.expected("3 rows of 3 numbers");
    const Vec3d top = read_point(json.items()[0]), middle = read_point(json.items()[1]);
    if (!(top.x > 0 && middle.y > 0) || middle.x != 0 || read_point(json.items()[2]) != Vec3d{0, 0, 1})
        json.fail(R"("intrinsics" must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with positive fx and fy)");
    if (camera.width == 0) json.fail(R"("intrinsics" needs the "size" of the image, as [width, height])");
    const bool fisheye = camera.projection == Projection::Fisheye;
    if (!fisheye && camera.projection != Projection::Perspective)
        json.fail(R"(only a perspective or fisheye camera has "intrinsics")");
    const double half_height = camera.height / (2 * middle.y);
    camera.fov_axis = FovAxis::Vertical;
    camera.fov_degrees = float((fisheye ? half_height : std::atan(half_height)) * 360 / std::numbers::pi);
    camera.pixel_aspect = float(middle.y / top.x);
    camera.skew = float(top.y / top.x);
    camera.shift = {float(0.5 - top.z / camera.width), float(middle.z / camera.height - 0.5)};
    const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
    if (!within(camera.fov_degrees, 1e-6F, fisheye ? 3600 : 179.999F) || !within(camera.pixel_aspect, 1e-3F, 1e3F) ||
        !within(camera.skew, -1e3F, 1e3F)) {
        json.fail(R"(the focal lengths of "intrinsics" do not suit its "size"; they are in pixels)");
    }
}

void check_lens(const Camera& camera, const JsonValue& json) {
    const auto refuse_if = [&](bool wrong, const char* key, const char* message) {
        if (wrong) (json.find(key) ? json.at(key) : json).fail(message);
    };
    const bool fisheye = camera.projection == Projection::Fisheye;
    refuse_if(camera.far_clip <= camera.near_clip, "", R"("far_clip" must be beyond "near_clip")");
    refuse_if(!fisheye && camera.fov_degrees > 179.999F, "fov",
              R"("fov" must be below 180, unless the "projection" is "fisheye")");
    refuse_if(is_wide(camera.projection) && camera.aperture_radius > 0, "aperture",
              R"(a fisheye or panoramic camera has no "aperture")");
    refuse_if(camera.distorts() && !fisheye && camera.projection != Projection::Perspective, "distortion",
              R"(only a perspective or fisheye camera has "distortion" or "skew")");
    refuse_if(fisheye && std::ranges::count(std::span(camera.distortion).subspan<4>(), 0.0F) < 10, "distortion",
              R"(a fisheye's "distortion" is 4 numbers)");
    refuse_if(camera.projection == Projection::Panoramic && camera.shift != Vec2{0, 0}, "shift",
              R"(a panoramic camera has no "shift"; turn it instead)");
}

}  // namespace

AffineD read_pose(const JsonValue& json) {
    constexpr double kRounding = 0.01;
    const AffineD m = read_matrix(json).exact;
    const Vec3d third = m.x.cross(m.y) - m.z;
    const double flaw = std::max(
        {std::abs(m.x.dot(m.x) - 1), std::abs(m.y.dot(m.y) - 1), std::abs(m.x.dot(m.y)), std::sqrt(third.dot(third))});
    if (!(flaw < kRounding)) json.fail(R"("world_to_camera" must be a rotation and a translation)");
    return inverse(m) * AffineD{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
}

void read_lens(Camera& camera, const JsonValue& json, Keys other_keys) {
    other_keys.emplace_back("intrinsics");
    refuse_together(json, "intrinsics", kIntrinsicKeys);
    read_fields(json, camera_fields(camera), std::move(other_keys));
    if (const JsonValue* intrinsics = json.find("intrinsics")) read_intrinsics(camera, *intrinsics);
    check_lens(camera, json);
}

void add_camera(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, Node& node) {
    Camera camera;
    read_lens(camera, json, with_entry_keys({"position", "look_at", "up", "matrix", "world_to_camera"}));
    refuse_together(json, "matrix", {"position", "look_at", "up"});
    refuse_together(json, "world_to_camera", {"position", "look_at", "up", "matrix"});
    if (const JsonValue* pose = json.find("world_to_camera")) {
        entry.stance = {read_pose(*pose)};
        camera.to_world = precise(entry.stance.local).about(scene.anchor);
    } else if (const JsonValue* matrix = json.find("matrix")) {
        const PreciseAffine local = read_matrix(*matrix);
        const Affine& to_world = camera.to_world = local.about(scene.anchor);
        const auto unit = [](Vec3 axis) { return normalize_or(axis, {0, 0, 0}); };
        if (dot(unit(to_world.x), cross(unit(to_world.y), unit(to_world.z))) == 0)
            matrix->fail("the matrix is singular");
        entry.stance = {local.exact};
    } else {
        const Vec3d position = read_position(json);
        const Vec3 sight = read_line_of_sight(json.at("look_at"), position, parent ? Vec3d{} : scene.anchor);
        const Vec3 up = json.find("up") ? read_direction(json.at("up")) : Vec3{0, 1, 0};
        camera.to_world = translation(from_anchor(position, scene.anchor)) * look_at({0, 0, 0}, sight, up);
        if (!json.find("focus_distance"))
            camera.focus_distance = length(parent ? parent->world.rounded.vector(sight) : sight);
        entry.stance = {.local = to_double(camera.to_world), .target = read_point(json.at("look_at"))};
        entry.stance.local.origin = position;
    }
    if (parent) camera.to_world = (parent->world * precise(entry.stance.local)).about(scene.anchor);
    node.kind = NodeKind::Camera;
    node.index = uint32_t(scene.cameras.size());
    scene.cameras.push_back(std::move(camera));
}

}  // namespace glint::scene_file
