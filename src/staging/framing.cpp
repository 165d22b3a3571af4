#include "staging/framing.h"

#include <algorithm>

#include "compile/compiled_scene.h"
#include "scene/extent.h"

namespace glint {
namespace {

constexpr size_t kInstancedPointBudget = 4'000'000;

std::vector<Vec3> corners(const Bounds& box) {
    std::vector<Vec3> points;
    for (int i = 0; i < 8 && !box.empty(); ++i) points.push_back(box.corner(i));
    return points;
}

std::vector<Vec3> shape_points(Shape shape) {
    constexpr int kCount = 128;
    constexpr float kGoldenAngle = 2.39996323F;
    std::vector<Vec3> points;
    for (int i = 0; i < kCount; ++i) {
        const float z = shape == Shape::Sphere ? float(2 * i + 1) / kCount - 1 : 0;
        const float radius = safe_sqrt(1 - z * z);
        points.push_back({radius * std::cos(kGoldenAngle * float(i)), radius * std::sin(kGoldenAngle * float(i)), z});
    }
    return points;
}

std::vector<const Object*> subjects(const Scene& scene) {
    std::vector<const Object*> objects;
    for (const Object& object : scene.objects) {
        if (object.visible) objects.push_back(&object);
    }
    const auto catches = [](const Object* object) { return object->shadow_catcher || object->name == kStageGround; };
    if (!std::ranges::all_of(objects, catches)) std::erase_if(objects, catches);
    return objects;
}

/// The narrowest place along `axis`, and along z, for the apex of a wedge of that half slope that holds every point.
Vec2 wedge_apex(std::span<const Vec3> points, int axis, float slope) {
    float high = -kInfinity;
    float low = -kInfinity;
    for (const Vec3& p : points) {
        high = max(high, slope * p.z + p[axis]);
        low = max(low, slope * p.z - p[axis]);
    }
    return {(high - low) / 2, (high + low) / (2 * slope)};
}

/// Where along `axis` an eye at that z sees the points centred: the apex of the wedge that just reaches it.
float centered_position(std::span<const Vec3> points, int axis, float slope, float eye_z) {
    float position = wedge_apex(points, axis, slope).x;
    for (int round = 0; round < 3; ++round) {
        float high = -kInfinity;
        float low = kInfinity;
        for (const Vec3& p : points) {
            high = max(high, (p[axis] - position) / (eye_z - p.z));
            low = min(low, (p[axis] - position) / (eye_z - p.z));
        }
        position = wedge_apex(points, axis, max((high - low) / 2, 1e-6F * slope)).x;
    }
    return position;
}

Vec2 half_slopes(const Camera& camera, float aspect) {
    constexpr uint32_t kHeight = 1 << 14;
    const Vec2 half =
        frame_params(camera, {.width = max(1U, uint32_t(aspect * kHeight)), .height = kHeight}).camera.half_extent;
    constexpr float kWidest = kPi / 3;
    return is_wide(camera.projection) ? Vec2{std::tan(min(half.x, kWidest)), std::tan(min(half.y, kWidest))} : half;
}

}  // namespace

std::vector<Vec3> outline_points(const Scene& scene) {
    const std::vector<const Object*> objects = subjects(scene);
    std::vector<size_t> instances(scene.meshes.size());
    size_t repeated_points = 0;
    for (const Object* object : objects) {
        if (object->shape == Shape::Mesh && instances[object->mesh]++ > 0) {
            repeated_points += scene.meshes[object->mesh]->positions.size();
        }
    }
    std::vector<std::vector<Vec3>> outlines(scene.meshes.size());
    for (size_t i = 0; i < outlines.size(); ++i) {
        const bool boxed = instances[i] > 1 && repeated_points > kInstancedPointBudget;
        if (instances[i] > 0)
            outlines[i] = boxed ? corners(scene.meshes[i]->bounds()) : used_vertices(*scene.meshes[i]);
    }
    std::vector<Vec3> points;
    for (const Object* object : objects) {
        const bool is_mesh = object->shape == Shape::Mesh;
        const std::vector<Vec3> analytic = is_mesh ? std::vector<Vec3>() : shape_points(object->shape);
        for (const Vec3& local : is_mesh ? outlines[object->mesh] : analytic) {
            const Vec3 point = object->to_world.point(local);
            if (is_finite(point)) points.push_back(point);
        }
    }
    return points;
}

std::vector<Vec3> points_in_motion(Scene scene) {
    constexpr int kPoses = 24;
    constexpr size_t kPointsPerPose = 200'000;
    std::vector<Vec3> all;
    for (int i = 0; i <= kPoses; ++i) {
        scene.animation->pose(scene, scene.animation->duration_seconds() * float(i) / kPoses);
        const std::vector<Vec3> points = outline_points(scene);
        for (size_t k = 0; k < points.size(); k += 1 + points.size() / kPointsPerPose) all.push_back(points[k]);
    }
    return all;
}

Bounds model_bounds(const Scene& scene) {
    const std::vector<Bounds> local = local_bounds(scene);
    Bounds bounds;
    for (size_t i = 0; i < local.size(); ++i) {
        const Object& object = scene.objects[i];
        if (object.visible && object.name != kStageGround) bounds.add(transformed(local[i], object.to_world));
    }
    return bounds;
}

Affine level_frame(Vec3 up) {
    const Vec3 vertical = normalize_or(up, {0, 1, 0});
    const Vec3 front = look_at({0, 0, 0}, vertical, {0, 0, 1}).y;
    return {cross(vertical, front), vertical, front};
}

Camera camera_on(Side side, const Affine& level) {
    const float azimuth = radians(side.azimuth_degrees), elevation = radians(side.elevation_degrees);
    const Vec3 around = level.z * std::cos(azimuth) + level.x * std::sin(azimuth);
    const Vec3 eye = around * std::cos(elevation) + level.y * std::sin(elevation);
    return {.name = "default", .to_world = look_at(eye, {0, 0, 0}, level.y), .fov_degrees = 30};
}

Camera fit_camera(Camera camera, std::span<const Vec3> points, float aspect, float fill) {
    if (points.empty()) return camera;
    camera.shift = {0, 0};
    Affine& frame = camera.to_world;
    frame = {normalize_or(frame.x, {1, 0, 0}), normalize_or(frame.y, {0, 1, 0}), normalize_or(frame.z, {0, 0, 1}),
             points.front()};
    std::vector<Vec3> seen;
    seen.reserve(points.size());
    Bounds box;
    for (const Vec3& point : points) box.add(seen.emplace_back(frame.transposed_vector(point - frame.origin)));
    const float size = max_component(box.extent()) > 0 ? max_component(box.extent()) : 1;

    Vec3 eye = box.center();
    if (camera.projection == Projection::Orthographic) {
        eye.z = box.high.z + size;
        camera.fov_axis = FovAxis::Vertical;
        camera.orthographic_size = max(max(box.extent().y, box.extent().x / aspect), 1e-3F * size) / fill;
    } else {
        const Vec2 slope = half_slopes(camera, aspect) * fill;
        eye.z = max(max(wedge_apex(seen, 0, slope.x).y, wedge_apex(seen, 1, slope.y).y), box.high.z + 0.1F * size);
        eye.x = centered_position(seen, 0, slope.x, eye.z);
        eye.y = centered_position(seen, 1, slope.y, eye.z);
    }
    frame.origin = frame.point(eye);
    camera.focus_distance = eye.z - box.center().z;
    camera.near_clip = 0;
    camera.far_clip = kInfinity;
    return camera;
}

}  // namespace glint
