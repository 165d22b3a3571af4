#include "staging/best_side.h"

#include <algorithm>

namespace glint {
namespace {

/// The direction in which the points vary least: the dominant eigenvector of their covariance's adjugate.
Vec3 thinnest_direction(std::span<const Vec3> points) {
    Bounds box;
    for (const Vec3& point : points) box.add(point);
    const auto scaled = [&](const Vec3& point) { return to_double((point - box.center()) / box.radius()); };
    const double share = 1 / double(points.size());
    Vec3d mean;
    for (const Vec3& point : points) mean = mean + scaled(point) * share;
    std::array<Vec3d, 3> covariance;
    for (const Vec3& point : points) {
        const Vec3d offset = scaled(point) - mean;
        for (int row = 0; row < 3; ++row) covariance[row] = covariance[row] + offset * (offset[row] * share);
    }
    const auto& [x, y, z] = covariance;
    const std::array adjugate{y.cross(z), z.cross(x), x.cross(y)};
    Vec3d direction = std::ranges::max(adjugate, {}, [](const Vec3d& row) { return row.dot(row); });
    for (int round = 0; round < 16; ++round) {
        direction = {adjugate[0].dot(direction), adjugate[1].dot(direction), adjugate[2].dot(direction)};
        direction = direction * (1 / std::sqrt(direction.dot(direction)));
    }
    return to_float(direction);
}

float width_along(std::span<const Vec3> points, Vec3 direction) {
    const auto [low, high] = std::ranges::minmax(points, {}, [&](const Vec3& point) { return dot(point, direction); });
    return dot(high - low, direction);
}

bool is_flat(std::span<const Vec3> points, Vec3 normal) {
    constexpr float kFlatness = 0.15F;
    const Affine plane = look_at({0, 0, 0}, normal);
    return width_along(points, normal) < kFlatness * min(width_along(points, plane.x), width_along(points, plane.y));
}

/// From 1, if all the area faces that way, to -1. It is 0 for closed shapes.
float facing(const Scene& scene, Vec3 direction) {
    struct Area {
        Vec3d directed;
        double total = 0;
    };
    std::vector<Area> areas(scene.meshes.size());
    for (size_t i = 0; i < areas.size(); ++i) {
        const std::vector<Vec3>& p = scene.meshes[i]->positions;
        for (const auto& [a, b, c] : scene.meshes[i]->triangles) {
            const Vec3d doubled = to_double(p[b] - p[a]).cross(to_double(p[c] - p[a]));
            areas[i] = {areas[i].directed + doubled, areas[i].total + std::sqrt(doubled.dot(doubled))};
        }
    }
    double towards = 0, total = 0;
    for (const Object& object : scene.objects) {
        if (!object.visible || object.shape != Shape::Mesh) continue;
        const Area& area = areas[object.mesh];
        const Vec3 front = inverse(object.to_world).transposed_vector(to_float(area.directed * (1 / area.total)));
        const double size = area.total * std::pow(std::abs(double(object.to_world.determinant())), 2.0 / 3);
        const double openness = std::sqrt(area.directed.dot(area.directed)) / area.total;
        if (!(size > 0)) continue;
        towards += size * openness * dot(normalize_or(object.inside_out ? -front : front, {0, 0, 0}), direction);
        total += size;
    }
    return total > 0 ? float(towards / total) : 0;
}

}  // namespace

Side best_side(const Scene& scene, std::span<const Vec3> points, const Affine& level) {
    constexpr Side kOverLyingThing{.azimuth_degrees = 15, .elevation_degrees = 55};
    constexpr Side kBeforeStandingThing{.azimuth_degrees = 18, .elevation_degrees = 20};
    if (points.size() < 3) return {};
    Vec3 normal = thinnest_direction(points);
    if (!is_finite(normal) || !is_flat(points, normal)) return {};
    if (fabsf(dot(normal, level.y)) > std::sin(radians(50))) return kOverLyingThing;

    const float front = facing(scene, normal);
    if (fabsf(front) > 0.5F ? front < 0 : dot(normal, camera_on({}, level).to_world.z) < 0) normal = -normal;
    const float azimuth = std::atan2(dot(normal, level.x), dot(normal, level.z)) * 180 / kPi;
    return {std::round(azimuth) + kBeforeStandingThing.azimuth_degrees, kBeforeStandingThing.elevation_degrees};
}

bool shows_only_its_back(const Scene& scene, std::span<const Vec3> points, const Camera& camera) {
    const auto has_back = [&](const Object& object) {
        return object.visible && !scene.materials[object.material].culls_back;
    };
    if (points.size() < 3 || std::ranges::any_of(scene.objects, has_back)) return false;
    const Vec3 normal = thinnest_direction(points);
    if (!is_finite(normal) || !is_flat(points, normal)) return false;
    return facing(scene, dot(normal, camera.to_world.z) < 0 ? -normal : normal) < -0.9F;
}

}  // namespace glint
