#include "truth/occlusion.h"

#include <tbb/enumerable_thread_specific.h>

#include "kernels/geometry/surface.h"
#include "kernels/geometry/tracer.h"

namespace glint {
namespace {

/// Whether a camera ray that came this far would stop here.
bool is_seen(const SceneView& scene, const Hit& hit, const Ray& ray) {
    const ObjectData& object = scene.geometry.objects[hit.object];
    if (object.flags & (kObjectUnseen | kObjectShadowCatcher)) return false;
    const MaterialData& material = scene.materials[object.material];
    if (material.model == MaterialModel::Boundary) return false;
    if (material.has(kMaterialCullsBack) && dot(surface_at(scene.geometry, hit).normal, ray.direction) > 0)
        return false;
    return CutoutFilter{scene}(hit.object, hit.primitive, hit.uv, ray);
}

struct Tally {
    uint32_t pixels = 0;
    uint32_t last_pixel = kNone;
};

}  // namespace

std::vector<uint32_t> hidden_pixels(const Centres& centres, SceneView scene, const Instances& instances) {
    scene.features |= kSceneGroundTruth;
    tbb::enumerable_thread_specific<std::vector<Tally>> tallies(instances.all.size());
    centres.for_each([&](size_t index) {
        const Hit first = centres.hit(index);
        if (!first.found()) return;
        const uint32_t shown = instances.of_object[first.object], pixel = uint32_t(index);
        // It turns every surface down, so that the ray meets them all.
        const auto count = [&](uint32_t object, uint32_t primitive, Vec2 uv, const Ray& ray) {
            const uint32_t instance = instances.of_object[object];
            if (instance == shown || instance == kNone) return false;
            Tally& tally = tallies.local()[instance];
            if (tally.last_pixel != pixel && is_seen(scene, {0, uv, primitive, object}, ray))
                tally = {tally.pixels + 1, pixel};
            return false;
        };
        Ray ray = centres.ray(index);
        ray.seed = kRaySeesOpenShells;
        LocalStack stack;
        TraversalCost cost;
        trace_ray<HitQuery::Any>(scene, ray, stack, count, cost);
    });
    std::vector<uint32_t> hidden(instances.all.size());
    for (const std::vector<Tally>& tally : tallies) {
        for (size_t i = 0; i < hidden.size(); ++i) hidden[i] += tally[i].pixels;
    }
    return hidden;
}

}  // namespace glint
