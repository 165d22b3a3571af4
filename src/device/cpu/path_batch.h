// A small wavefront for one thread. Running each stage over many paths keeps its code and branch history warm, and
// lets the processor overlap neighbouring paths.
#pragma once

#include <array>
#include <chrono>

#include "device/cpu/batch_tracer.h"
#include "device/cpu/stages.h"
#include "kernels/learning/sums.h"

namespace glint {

/// What all threads share while they render a pass.
struct PassContext {
    const SceneView& scene;
    const FrameParams& frame;
    const BatchTracer& tracer;
    VectorSet vectors;  ///< With none, paths are shaded one at a time.
    double* film;
};

enum class CpuStage { Generate, Trace, Shade, Shadow, Film, Count };

struct BatchCounters {
    uint64_t closest_rays = 0, shadow_rays = 0, dropped_samples = 0;
    std::array<double, size_t(CpuStage::Count)> seconds{};
};

class PathBatch {
public:
    static constexpr uint32_t kCapacity = 2048;

    /// Queues one sample of up to kPacketSize neighbouring pixels. Samples reach the film in the order queued.
    void add(const PassContext& pass, std::span<const uint32_t> pixels, uint32_t sample);
    /// Runs what is queued and adds it to the film.
    void flush(const PassContext& pass);

    /// Runs this many pixels of a training frame, and adds them to the epoch's sums. Nothing may be queued.
    void train(const PassContext& pass, const Epoch& epoch, uint32_t first_pixel, uint32_t pixels);

    size_t bytes() const { return sizeof(PathBatch) + trails_.size() * sizeof(Trail); }

    BatchCounters counters;

private:
    using Slot = uint16_t;
    template <class T>
    using PerPath = std::array<T, kCapacity>;

    struct SlotList {
        PerPath<Slot> slots;
        uint32_t size = 0;
    };

    using KindLists = std::array<SlotList, size_t(ShadeKind::Count)>;

    /// Rays side by side for the tracer, and the path of each.
    struct RayQueue {
        PerPath<Ray> rays;
        PerPath<Slot> slots;
        uint32_t size = 0;

        void add(Slot slot, const Ray& ray) {
            slots[size] = slot;
            rays[size++] = ray;
        }
        std::span<const Ray> span() const { return {rays.data(), size}; }
    };

    Stage stage(const PassContext& pass) {
        return {pass.scene,
                pass.frame,
                {colors_.data(), pass.frame.film.needs_features() ? features_.data() : nullptr,
                 pass.frame.learning == Learning::Training ? trails_.data() : nullptr,
                 pass.frame.weighs() ? camera_ends_.data() : nullptr,
                 pass.frame.from_lights ? light_ends_.data() : nullptr}};
    }

    void start_paths(const PassContext& pass);
    PathArrays arrays() { return {paths_.data(), media_.data(), hits_.data(), shadows_.data(), shadow_media_.data()}; }
    void sort_by_kind(const PassContext& pass, KindLists& groups);
    void join_light_paths(const PassContext& pass, const KindLists& groups);
    void shade_hits(const PassContext& pass);
    void queue_shadows(uint64_t lanes, std::span<const Slot> group);
    void trace_shadows(const PassContext& pass);
    void measure_traversal(const PassContext& pass);
    void run_paths(const PassContext& pass);
    void fold_samples(const PassContext& pass);
    void end_stage(CpuStage stage);

    uint32_t size_ = 0;
    PerPath<SampleRequest> requests_;
    PerPath<PathState> paths_;
    PerPath<MediumStack> media_, shadow_media_;
    PerPath<Hit> hits_;
    PerPath<ShadowRay> shadows_;
    PerPath<SampleColor> colors_;
    PerPath<SampleFeatures> features_;
    PerPath<CameraEnd> camera_ends_;
    PerPath<LightEnd> light_ends_;
    std::vector<Trail> trails_;  ///< Empty until the first training.
    RayQueue active_, shadowed_;
    PerPath<Hit> traced_;  ///< In the order of the queue last traced.
    std::chrono::steady_clock::time_point stage_start_;
};

}  // namespace glint
