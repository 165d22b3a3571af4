#include "compile/shells/open_shells.h"

#include <utility>

#include "kernels/geometry/surface.h"
#include "kernels/sampling/hash.h"

namespace glint {
namespace {

/// The most surfaces that a line of sight goes through.
constexpr int kMostCrossings = 16;

/// How the lines of sight towards a shell first meet it. Those that something else stops say nothing: the lining of a
/// cup has its back to the camera, but is never seen from behind.
struct Votes {
    uint32_t back = 0, front = 0;

    /// A box that is mostly seen through its missing side is a set, whose walls should bounce light.
    bool from_outside() const { return back > 2 * front; }
};

bool is_clear_of(const Bounds& bounds, const CameraData& camera) {
    const Vec3 eye = camera.to_world.origin;
    return length(max(max(bounds.low - eye, eye - bounds.high), splat(0))) > camera.near_clip;
}

/// Its `t_max` is 0 if the camera could not see the point whichever way it turned.
Ray line_of_sight(const CameraData& camera, Vec3 point, uint32_t seed) {
    const Affine& m = camera.to_world;
    const Vec3 offset =
        camera.projection != Projection::Orthographic ? point - m.origin : m.z * dot(point - m.origin, m.z);
    const Vec3 direction = camera.projection != Projection::Orthographic ? normalize_or(offset, -m.z) : -m.z;
    const bool ahead = dot(offset, direction) > camera.near_clip;
    return {point - offset + direction * camera.near_clip, ahead ? kInfinity : 0, direction, hash(seed) & ~kRayFlags};
}

class Poll {
public:
    Poll(const SceneView& scene, size_t shells) : votes(shells), scene_(scene) {}

    void add(uint32_t shell, const Ray& ray) {
        if (ray.t_max == 0) return;
        rays_.push_back(ray);
        targets_.push_back(shell);
    }

    void run(const TraceRays& trace) {
        for (int crossing = 0; crossing < kMostCrossings && !rays_.empty(); ++crossing) {
            std::vector<Hit> hits(rays_.size());
            trace(scene_, rays_, hits.data());
            const std::vector<Ray> rays = std::exchange(rays_, {});
            const std::vector<uint32_t> targets = std::exchange(targets_, {});
            for (size_t i = 0; i < rays.size(); ++i) {
                if (hits[i].found()) follow(targets[i], rays[i], hits[i]);
            }
        }
    }

    std::vector<Votes> votes;

private:
    void follow(uint32_t target, Ray ray, const Hit& hit) {
        const ObjectData& object = scene_.geometry.objects[hit.object];
        const MaterialData& material = scene_.materials[object.material];
        const Surface surface = surface_at(scene_.geometry, hit);
        const bool front = dot(surface.normal, ray.direction) <= 0;
        if ((object.flags & kObjectShell) && scene_.shells.shell_of(hit.object, hit.primitive) == target) {
            ++(front ? votes[target].front : votes[target].back);
        } else if (material.has(kMaterialTransmits) || (!front && material.has(kMaterialCullsBack))) {
            ray.origin = surface.position + facing(surface.normal, ray.direction) * surface.error;
            add(target, ray);
        }
    }

    const SceneView& scene_;
    std::vector<Ray> rays_;
    std::vector<uint32_t> targets_;
};

}  // namespace

std::vector<uint8_t> find_open_shells(const SceneView& scene, std::span<const Shell> shells, const CameraData& camera,
                                      const TraceRays& trace) {
    std::vector<uint8_t> open(shells.size());
    Poll poll(scene, shells.size());
    uint32_t seed = 0;
    for (uint32_t index = 0; index < shells.size(); ++index) {
        const Shell& shell = shells[index];
        open[index] = shell.watertight && is_clear_of(shell.bounds, camera);
        if (open[index] != 0) continue;
        for (const Vec3 point : shell.points) poll.add(index, line_of_sight(camera, point, ++seed));
    }
    poll.run(trace);
    for (size_t index = 0; index < shells.size(); ++index) {
        if (poll.votes[index].from_outside()) open[index] = 1;
    }
    return open;
}

}  // namespace glint
