#include "edit/surfaces.h"

namespace glint {
namespace {

bool overlaps(const Bounds& a, const Bounds& b) { return min_component(min(a.high - b.low, b.high - a.low)) >= 0; }

/// Where a ray meets the unit sphere or disk; negative if it does not.
float round_distance(Shape shape, Vec3 origin, Vec3 direction) {
    if (shape == Shape::Disk) {
        const float distance = -origin.z / direction.z;
        return length_squared(origin + direction * distance) <= 1 ? distance : -1;
    }
    const float nearest = -dot(origin, direction) / length_squared(direction);
    const float depth = 1 - length_squared(origin + direction * nearest);
    if (depth < 0) return -1;
    const float half_chord = std::sqrt(depth / length_squared(direction));
    return nearest > half_chord ? nearest - half_chord : nearest + half_chord;
}

}  // namespace

Surfaces::Surfaces(const Scene& scene, std::span<const uint32_t> objects, const Bounds& region) {
    const std::vector<Bounds> bounds = local_bounds(scene);
    for (const uint32_t index : objects) {
        const Object& object = scene.objects[index];
        if (!overlaps(transformed(bounds[index], object.to_world), region)) continue;
        const Affine to_object = inverse(object.to_world);
        if (object.shape != Shape::Mesh) {
            rounds_.push_back({object.shape, to_object});
            continue;
        }
        const Mesh& mesh = *scene.meshes[object.mesh];
        for (const auto& [a, b, c] : mesh.triangles) {
            Triangle triangle{};
            Bounds box;
            for (size_t i = 0; const uint32_t vertex : {a, b, c}) {
                box.add(triangle.corners[i] = object.to_world.point(mesh.positions[vertex]));
                if (!mesh.normals.empty()) triangle.normals[i] = to_object.transposed_vector(mesh.normals[vertex]);
                ++i;
            }
            if (overlaps(box, region)) triangles_.push_back(triangle);
        }
    }
}

std::optional<Surfaces::Met> Surfaces::first_along(Vec3 origin, Vec3 direction) const {
    std::optional<Met> first;
    const auto offer = [&](float distance, Vec3 normal) {
        if (!(distance >= 0) || (first && distance >= first->distance)) return;
        first = {distance, normalize_or(dot(normal, direction) > 0 ? -normal : normal, -direction)};
    };
    for (const auto& [shape, to_object] : rounds_) {
        const float distance = round_distance(shape, to_object.point(origin), to_object.vector(direction));
        const Vec3 point = to_object.point(origin + direction * distance);
        offer(distance, to_object.transposed_vector(shape == Shape::Disk ? Vec3{0, 0, 1} : point));
    }
    // Möller and Trumbore, with edges a little wide so that no ray slips between two triangles.
    constexpr float kEdge = 1e-4F;
    for (const auto& [corners, normals] : triangles_) {
        const Vec3 side = corners[1] - corners[0], other = corners[2] - corners[0], start = origin - corners[0];
        const Vec3 across = cross(direction, other), along = cross(start, side);
        const float scale = 1 / dot(side, across), u = dot(start, across) * scale, v = dot(direction, along) * scale;
        if (!(u >= -kEdge && v >= -kEdge && u + v <= 1 + kEdge)) continue;
        offer(dot(other, along) * scale,
              normalize_or(normals[0] * (1 - u - v) + normals[1] * u + normals[2] * v, cross(side, other)));
    }
    return first;
}

}  // namespace glint
