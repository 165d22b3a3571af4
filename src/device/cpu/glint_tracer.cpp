#include <algorithm>

#include "base/error.h"
#include "device/cpu/batch_tracer.h"
#include "device/cpu/cpu_device.h"
#include "device/cpu/interleaved_traversal.h"
#include "device/cpu/small_scene_tracer.h"
#include "kernels/geometry/tracer.h"

namespace glint {
namespace {

/// Runs the traversal that a GPU runs, one ray after another.
class PortableTracer : public BatchTracer {
public:
    std::string name() const override { return "glint's BVH"; }
    size_t memory_bytes() const override { return 0; }

    void update(const CompiledScene& scene) override {
        if (!scene.options().build_bvh) throw DeviceError("the scene was compiled without its BVH");
        scene_ = scene.host_view();
    }

    void set_view(const SceneView& view) override { scene_ = view; }

    void closest(std::span<const Ray> rays, Hit* hits) const override {
        BvhTracer<> tracer{scene_};
        std::ranges::transform(rays, hits, [&](const Ray& ray) { return tracer.closest(ray); });
    }

    void occluded(std::span<const Ray> rays, bool* blocked) const override {
        BvhTracer<> tracer{scene_};
        std::ranges::transform(rays, blocked, [&](const Ray& ray) { return tracer.occluded(ray); });
    }

protected:
    SceneView scene_{};
};

#ifdef __x86_64__
class InterleavedTracer final : public PortableTracer {
public:
    explicit InterleavedTracer(VectorSet vectors) : vectors_(vectors) {}

    std::string name() const override {
        return vectors_ == VectorSet::Avx2 ? "glint's BVH with AVX2" : "glint's BVH with AVX-512";
    }

    void update(const CompiledScene& scene) override {
        PortableTracer::update(scene);
        small_ = SmallSceneTracer::if_suited(scene_, vectors_);
    }

    void closest(std::span<const Ray> rays, Hit* hits) const override {
        is_small_job(rays) ? small_->closest(rays, hits) : closest_interleaved(scene_, rays, hits);
    }

    void occluded(std::span<const Ray> rays, bool* blocked) const override {
        is_small_job(rays) ? small_->occluded(rays, blocked) : occluded_interleaved(scene_, rays, blocked);
    }

private:
    /// A few rays would leave most lanes empty.
    bool is_small_job(std::span<const Ray> rays) const {
        return small_ && rays.size() >= 24 && !(scene_.features & kSceneCutouts);
    }

    VectorSet vectors_;
    std::optional<SmallSceneTracer> small_;
};
#endif

}  // namespace

std::unique_ptr<BatchTracer> make_glint_tracer([[maybe_unused]] VectorSet vectors) {
#ifdef __x86_64__
    if (vectors != VectorSet::None) return std::make_unique<InterleavedTracer>(vectors);
#endif
    return std::make_unique<PortableTracer>();
}

Hit pick(const CompiledScene& scene, const Ray& ray) {
    const SceneView view = scene.host_view();
    for (Ray rest = ray;;) {
        Hit hit = BvhTracer<>{view}.closest(rest);
        if (hit.found() && (view.geometry.objects[hit.object].flags & kObjectUnseen)) {
            const float step = hit.t + 1e-4F * (hit.t + max_component(abs(rest.origin))) + 1e-30F;
            rest.origin = rest.at(step);
            rest.t_max -= step;
            continue;
        }
        hit.t += length(rest.origin - ray.origin);
        return hit;
    }
}

}  // namespace glint
