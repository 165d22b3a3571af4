#include "compile/lights/portal_finder.h"

#include <algorithm>

#include "compile/lights/portal_fit.h"
#include "kernels/camera/camera.h"
#include "kernels/geometry/surface.h"
#include "kernels/lights/sky.h"
#include "kernels/sampling/sobol.h"

namespace glint {
namespace {

constexpr uint32_t kTrialPaths = 64, kPaths = 512;
constexpr uint32_t kBounces = 3;
/// Each point sends this many rays, and is indoors if at most so many reach the sky.
constexpr uint32_t kFan = 8, kMostEscapes = 3;
constexpr size_t kEnoughEscapes = 400;
constexpr uint32_t kMostRounds = 6;

/// Walks from the camera as if every surface were matte.
class Prober {
public:
    Prober(const SceneView& scene, const CameraData& camera, const TraceRays& trace)
        : scene_(scene), camera_(camera), trace_(trace) {}

    void walk(uint32_t paths, uint32_t bounces) {
        std::vector<Ray> rays;
        for (uint32_t i = 0; i < paths; ++i) {
            const Vec4 u = sobol_4d(*scene_.tables, next_path_++, 1);
            rays.push_back(camera_ray(camera_, {u.x, u.y}));
        }
        std::vector<Receiver> points;
        const std::vector<Hit> hits = traced(rays);
        for (size_t i = 0; i < rays.size(); ++i) {
            if (hits[i].found()) points.push_back(point_of(rays[i], hits[i]));
        }
        for (uint32_t bounce = 0; bounce < bounces; ++bounce) points = send_fans(points);
    }

    bool mostly_outdoors() const { return 2 * probes.points.size() <= points_seen_; }

    RoomProbes probes;

private:
    std::vector<Hit> traced(std::vector<Ray>& rays) {
        for (Ray& ray : rays) ray.seed = hash(++next_ray_) & ~kRayFlags;
        std::vector<Hit> hits(rays.size());
        trace_(scene_, rays, hits.data());
        for (size_t i = 0; i < rays.size(); ++i) pass_panes(rays[i], hits[i]);
        return hits;
    }

    /// Light samples go through them, so a window with a pane is a portal too.
    void pass_panes(Ray ray, Hit& hit) const {
        constexpr int kMostPanes = 8;
        const auto material = [&] { return scene_.materials[scene_.geometry.objects[hit.object].material]; };
        for (int pane = 0; pane < kMostPanes && hit.found() && material().has(kMaterialPassable); ++pane) {
            const Surface surface = surface_at(scene_.geometry, hit);
            ray.origin = surface.position + facing(surface.normal, ray.direction) * surface.error;
            trace_(scene_, {&ray, 1}, &hit);
        }
    }

    Receiver point_of(const Ray& ray, const Hit& hit) const {
        const Surface surface = surface_at(scene_.geometry, hit);
        const Vec3 normal = facing(surface.normal, -ray.direction);
        return {surface.position + normal * surface.error, normal};
    }

    /// Gives the next point of each path that is indoors.
    std::vector<Receiver> send_fans(const std::vector<Receiver>& points) {
        std::vector<Ray> rays;
        for (const Receiver& point : points) {
            const uint32_t seed = hash(++points_seen_);
            for (uint32_t i = 0; i < kFan; ++i) {
                const Vec4 u = sobol_4d(*scene_.tables, i, seed);
                const Vec3 direction = frame_around(point.normal).to_world(sample_cosine_hemisphere({u.x, u.y}));
                rays.push_back({point.position, kInfinity, normalize(direction), 0});
            }
        }
        const std::vector<Hit> hits = traced(rays);
        std::vector<Receiver> next;
        for (size_t first = 0; first < rays.size(); first += kFan) {
            const auto fan = std::span(hits).subspan(first, kFan);
            if (kFan - std::ranges::count_if(fan, &Hit::found) > kMostEscapes) continue;
            probes.points.push_back(points[first / kFan]);
            for (size_t i = first; i < first + kFan; ++i) note(rays[i], hits[i]);
            const size_t onward = first + (std::ranges::find_if(fan, &Hit::found) - fan.begin());
            next.push_back(point_of(rays[onward], hits[onward]));
        }
        return next;
    }

    void note(const Ray& ray, const Hit& hit) {
        if (hit.found()) return probes.blocked.push_back({ray.origin, ray.direction, 0});
        const float radiance = average(sky_radiance(scene_.lights.sky, ray.direction));
        probes.escaped.push_back({ray.origin, ray.direction, radiance});
    }

    const SceneView& scene_;
    const CameraData& camera_;
    const TraceRays& trace_;
    uint32_t next_path_ = 0, next_ray_ = 0, points_seen_ = 0;
};

}  // namespace

bool is_indoors(const SceneView& scene, const CameraData& pinhole, const TraceRays& trace) {
    Prober prober(scene, pinhole, trace);
    prober.walk(kTrialPaths, 1);
    return !prober.mostly_outdoors();
}

Portals find_portals(const SceneView& scene, const CameraData& pinhole, const TraceRays& trace) {
    if (scene.lights.sky.irradiance == 0) return {};
    Prober prober(scene, pinhole, trace);
    prober.walk(kTrialPaths, 1);
    if (prober.mostly_outdoors()) return {};
    for (uint32_t round = 0; round < kMostRounds && prober.probes.escaped.size() < kEnoughEscapes; ++round) {
        prober.walk(kPaths, kBounces);
        if (prober.probes.escaped.empty()) return {};
    }
    return fit_portals(prober.probes);
}

}  // namespace glint
