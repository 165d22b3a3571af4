#include "bench/workload.h"

#include <utility>

#include "device/cpu/path_batch.h"
#include "geometry/shapes.h"
#include "staging/framing.h"
#include "staging/load.h"

namespace glint::bench {
namespace {

constexpr uint32_t kWidth = 384, kHeight = 216, kSide = 4;

Scene lit_and_framed(Scene scene) {
    scene.sky.kind = SkyKind::Color;
    scene.cameras = {fit_camera(three_quarter_camera(), outline_points(scene), 1)};
    return scene;
}

Scene many_instances() {
    shapes::Random random(1);
    Scene scene = shapes::scene_of(shapes::ball(32, 0.1F));
    while (scene.objects.size() < 100'000) scene.objects.push_back({.mesh = 0, .to_world = random.transform(80, 1)});
    return scene;
}

Scene load(const std::string& name) {
    if (name == "ball") return lit_and_framed(shapes::scene_of(shapes::ball(501, 0.2F)));
    if (name == "ball-10m") return lit_and_framed(shapes::scene_of(shapes::ball(1582, 0.2F)));
    if (name == "slivers") return lit_and_framed(shapes::scene_of(shapes::cylinder(100'000), shapes::tilt()));
    if (name == "instances") return lit_and_framed(many_instances());
    Diagnostics diagnostics;
    return load_scene(name, {}, diagnostics);
}

/// Every surface but the lamps becomes Lambertian, and so every bounce diffuse.
Scene in_clay(Scene scene) {
    for (Material& material : scene.materials) {
        if (!material.emits()) material = matte(splat(0.7F));
    }
    return scene;
}

class Recorder final : public BatchTracer {
public:
    explicit Recorder(std::array<std::vector<RayBatch>, 3>& batches) : batches_(batches) {}

    std::string name() const override { return "recorder"; }
    void update(const CompiledScene& scene) override { tracer_->update(scene); }
    void set_view(const SceneView& view) override { tracer_->set_view(view); }
    size_t memory_bytes() const override { return 0; }

    /// Call before a batch is run.
    void expect_camera_rays() { next_ = RayKind::Camera; }

    void closest(std::span<const Ray> rays, Hit* hits) const override {
        record(std::exchange(next_, RayKind::Diffuse), rays);
        tracer_->closest(rays, hits);
    }
    void occluded(std::span<const Ray> rays, bool* blocked) const override {
        record(RayKind::Shadow, rays);
        tracer_->occluded(rays, blocked);
    }

private:
    void record(RayKind kind, std::span<const Ray> rays) const {
        if (!rays.empty()) batches_[size_t(kind)].emplace_back(rays.begin(), rays.end());
    }

    mutable RayKind next_ = RayKind::Camera;
    std::array<std::vector<RayBatch>, 3>& batches_;
    std::unique_ptr<BatchTracer> tracer_ = make_glint_tracer();
};

}  // namespace

Workload::Workload(const std::string& name) : scene(load(name)) {
    scene.settings.width = kWidth;
    scene.settings.height = kHeight;
    scene.settings.max_bounces = min(scene.settings.max_bounces, 8U);
    frame = frame_params(scene.cameras[scene.active_camera], scene.settings);
    compiled.update(in_clay(scene));
    Recorder recorder(batches_);
    recorder.update(compiled);

    const SceneView view = compiled.host_view();
    std::vector<double> film(size_t{kWidth} * kHeight * frame.film.stride);
    const PassContext pass{view, frame, recorder, VectorSet::None, film.data()};
    const auto batch = std::make_unique<PathBatch>();
    for (uint32_t square = 0; square < kWidth * kHeight / kPacketSize; ++square) {
        const uint32_t corner = (square / (kWidth / kSide) * kWidth + square % (kWidth / kSide)) * kSide;
        std::array<uint32_t, kPacketSize> pixels;
        for (uint32_t i = 0; i < kPacketSize; ++i) pixels[i] = corner + i / kSide * kWidth + i % kSide;
        recorder.expect_camera_rays();
        batch->add(pass, pixels, 0);
    }
    recorder.expect_camera_rays();
    batch->flush(pass);
}

}  // namespace glint::bench
