#include "device/light_paths/targets.h"

#include <algorithm>

#include "kernels/math/affine.h"

namespace glint {
namespace {

/// Fewer say too little of where the next one will be.
constexpr size_t kFewestRays = 6;

struct Cluster {
    std::span<WantedRay> rays;
    Vec3 center;
    float radius = 0, weight = 0;
    float size = kInfinity;  ///< The radius as its light sees it.
};

Vec3 offset_across(const WantedRay& ray, Vec3 center) {
    const Vec3 offset = ray.lit - center;
    return offset - ray.towards_light * dot(offset, ray.towards_light);
}

/// The point nearest to all the rays, held by `leash` to where they end.
Vec3 focus_of(const Cluster& cluster, Vec3 centroid, float leash) {
    Affine normal = scaling(splat(1 + leash));
    Vec3 pull{};
    for (const WantedRay& ray : cluster.rays) {
        const float weight = ray.weight / cluster.weight;
        const Vec3 d = ray.towards_light;
        normal = {normal.x - d * (d.x * weight), normal.y - d * (d.y * weight), normal.z - d * (d.z * weight)};
        pull += offset_across(ray, centroid) * weight;
    }
    return centroid + inverse(normal).vector(pull);
}

Cluster centered_at(Cluster cluster, Vec3 center) {
    float spread = 0, range = 0, furthest = 0;
    for (const WantedRay& ray : cluster.rays) {
        const float miss = length(offset_across(ray, center)), weight = ray.weight / cluster.weight;
        spread += weight * sqr(miss);
        furthest = max(furthest, miss);
        range += weight * (is_finite(ray.distance) ? length(ray.lit + ray.towards_light * ray.distance - center) : 1);
    }
    cluster.center = center;
    // An even disk's rim lies at 1.41 times its spread. A few stray rays are left to the unaimed paths.
    cluster.radius = min(furthest, 2 * std::sqrt(spread)) * (1.05F + 2 / float(cluster.rays.size()));
    cluster.size = cluster.radius / range;
    return cluster;
}

Cluster cluster_of(std::span<WantedRay> rays) {
    Cluster best{rays};
    for (const WantedRay& ray : rays) best.weight += ray.weight;
    Vec3 centroid = rays.front().lit, shift{};
    for (const WantedRay& ray : rays) shift += (ray.lit - centroid) * (ray.weight / best.weight);
    centroid += shift;
    best = centered_at(best, centroid);
    for (const float leash : {0.1F, 0.005F}) {
        const Cluster other = centered_at(best, focus_of(best, centroid, leash));
        if (other.size < 0.9F * best.size) best = other;
    }
    return best;
}

/// Orders the rays along their widest axis, and gives how many lie before the middle.
size_t split(const Cluster& cluster) {
    Vec3 spread{};
    for (const WantedRay& ray : cluster.rays) {
        const Vec3 offset = offset_across(ray, cluster.center);
        spread += offset * offset * (ray.weight / cluster.weight);
    }
    const int axis = spread.x >= max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const auto place = [&](const WantedRay& ray) { return offset_across(ray, cluster.center)[axis]; };
    std::ranges::stable_sort(cluster.rays, {}, place);
    const auto before = size_t(std::ranges::lower_bound(cluster.rays, 0.0F, {}, place) - cluster.rays.begin());
    return std::clamp(before, kFewestRays, cluster.rays.size() - kFewestRays);
}

}  // namespace

std::vector<Target> fit_targets(std::span<const WantedRay> rays, uint32_t most) {
    if (rays.size() < 2) return {};
    std::vector<WantedRay> ordered(rays.begin(), rays.end());
    std::vector<Cluster> clusters{cluster_of(ordered)};
    const float total = clusters.front().weight;
    const auto waste = [&](const Cluster& of) {
        return of.rays.size() >= 2 * kFewestRays ? of.weight / total * of.size : 0;
    };
    while (clusters.size() < most) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, waste);
        if (!(waste(worst) > 0)) break;
        const size_t before = split(worst);
        const Cluster second = cluster_of(worst.rays.subspan(before));
        worst = cluster_of(worst.rays.first(before));
        clusters.push_back(second);
    }
    std::vector<Target> targets;
    for (const Cluster& cluster : clusters) {
        // Rays must be able to tell a ball's rim from its middle.
        const float least = max(0x1p-12F * max_component(abs(cluster.center)), 1e-12F);
        if (cluster.radius > least && cluster.radius < 1e15F)
            targets.push_back({cluster.center, cluster.radius, cluster.weight / total});
    }
    return targets;
}

}  // namespace glint
