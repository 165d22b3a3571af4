#include "device/cpu/cpu_device.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/error.h"
#include "compile/frame_setup.h"
#include "device/cpu/path_batch.h"
#include "device/light_paths/planner.h"
#include "kernels/learning/fit.h"

namespace glint {
namespace {

constexpr std::array<const char*, size_t(CpuStage::Count)> kStageNames{"generate", "trace", "shade", "shadow", "film"};

/// Their trails then fit in a core's own cache.
constexpr uint32_t kTrainingPixelsInBatch = 512;

/// Cuts a pass's pixels into packets: squares of the region, or runs of its list. Neighbours visit the same nodes.
class Packets {
public:
    using Buffer = std::array<uint32_t, kPacketSize>;

    Packets(const PixelRegion& region, std::span<const uint32_t> list) : region_(region), list_(list) {}

    size_t count() const {
        return list_.empty() ? size_t{squares(region_.width)} * squares(region_.height)
                             : (list_.size() + kPacketSize - 1) / kPacketSize;
    }

    std::span<const uint32_t> pixels(size_t packet, Buffer& buffer) const {
        if (!list_.empty()) {
            const std::span<const uint32_t> rest = list_.subspan(packet * kPacketSize);
            return rest.first(std::min<size_t>(rest.size(), kPacketSize));
        }
        const uint32_t left = uint32_t(packet % squares(region_.width)) * kSide;
        const uint32_t top = uint32_t(packet / squares(region_.width)) * kSide;
        size_t size = 0;
        for (uint32_t y = top; y < min(top + kSide, region_.height); ++y) {
            for (uint32_t x = left; x < min(left + kSide, region_.width); ++x) buffer[size++] = y * region_.width + x;
        }
        return {buffer.data(), size};
    }

private:
    static constexpr uint32_t kSide = 4;
    static_assert(kSide * kSide == kPacketSize);
    static uint32_t squares(uint32_t pixels) { return (pixels + kSide - 1) / kSide; }

    PixelRegion region_;
    std::span<const uint32_t> list_;
};

class CpuDevice final : public Device, Learner::Engine, LightEngine {
public:
    explicit CpuDevice(const CpuOptions& options)
        : accelerator_(options.accelerator),
          vectors_(options.vectors),
          threads_(options.threads ? int(options.threads) : tbb::info::default_concurrency()),
          arena_(threads_) {
        // This holds loading and building to the same threads, and lets TBB start more than there are cores.
        if (options.threads != 0) thread_limit_.emplace(tbb::global_control::max_allowed_parallelism, threads_);

        tracer_ = needs_bvh() ? make_glint_tracer(options.vectors) : make_embree_tracer();
    }

    std::string id() const override { return "cpu"; }
    std::string description() const override {
        return std::to_string(threads_) + (threads_ == 1 ? " thread, " : " threads, ") + tracer_->name();
    }
    bool needs_bvh() const override { return accelerator_ == Accelerator::Glint; }

    void upload(const CompiledScene& scene) override {
        scene_bytes_ = {};
        setup_.reset(scene);
        learner_.forget();
        planner_.reset(scene);
        scene_ = scene.view([&](const ArrayInfo& array) {
            scene_bytes_[size_t(array.category)] += array.bytes;
            return array.data;
        });
        arena_.execute([&] { tracer_->update(scene); });
    }

    void begin_frame(const FrameParams& frame) override {
        frame_ = frame;
        setup_.update(frame, [&](const SceneView& view, std::span<const Ray> rays, Hit* hits) {
            tracer_->set_view(view);
            tracer_->closest(rays, hits);
        });
        setup_.apply(scene_, setup_.open_shells().data());
        tracer_->set_view(scene_);
        learner_.begin_frame(frame);
        planner_.begin_frame(frame, scene_);
        film_.assign(size_t{frame.region.pixel_count()} * frame.film.stride, 0);
        for (PathBatch& batch : batches_) batch.counters = {};
    }

    void render(const RenderPass& pass) override { learner_.render(pass, *this); }

    std::vector<double> read_film() override { return film_; }

    void write_film(std::span<const double> sums) override {
        if (sums.size() != film_.size()) throw DeviceError("the sums do not fit the frame's film");
        std::ranges::copy(sums, film_.begin());
    }

    void resolve(std::span<PreviewPixel> pixels) override {
        if (pixels.size() < frame_.region.pixel_count()) throw DeviceError("the preview is smaller than the frame");
        const auto resolve_pixel = [&](size_t i) {
            pixels[i] = resolve_preview(frame_.film, &film_[i * frame_.film.stride]);
        };
        arena_.execute([&] { tbb::parallel_for(size_t{0}, size_t{frame_.region.pixel_count()}, resolve_pixel); });
    }

    DeviceStats stats() const override {
        DeviceStats stats;
        for (const char* name : kStageNames) stats.stages.push_back({name, 0});
        for (const PathBatch& batch : batches_) {
            stats.closest_rays += batch.counters.closest_rays;
            stats.shadow_rays += batch.counters.shadow_rays;
            stats.dropped_samples += batch.counters.dropped_samples;
            for (size_t i = 0; i < kStageNames.size(); ++i)
                stats.stages[i].seconds += batch.counters.seconds[i] / threads_;
        }
        stats.memory_bytes = scene_bytes_;
        stats.memory_bytes[size_t(MemoryCategory::Bvh)] += tracer_->memory_bytes();
        stats.memory_bytes[size_t(MemoryCategory::Film)] += film_.size() * sizeof(double);
        for (const PathBatch& batch : batches_) stats.memory_bytes[size_t(MemoryCategory::Paths)] += batch.bytes();
        stats.memory_bytes[size_t(MemoryCategory::Learning)] = learner_.cache_bytes() + sums_bytes_;
        stats.memory_bytes[size_t(MemoryCategory::Paths)] += light_memory_.size();
        stats.learning = learner_.stats();
        stats.light_paths = planner_.stats();
        return stats;
    }

private:
    void render_samples(const RenderPass& pass, const Recall& recall) override { planner_.render(pass, recall, *this); }
    Recall recall_at(uint64_t sample) override { return learner_.recall_at(sample, *this); }

    std::byte* light_memory(size_t bytes) override {
        if (bytes > light_memory_.size()) light_memory_ = std::vector<std::byte>();
        light_memory_.resize(std::max(bytes, light_memory_.size()));
        return light_memory_.data();
    }
    /// It then stays in the cache, and each thread has a few batches between two waits.
    size_t light_budget() const override { return size_t(threads_ + 2) << 21; }
    void fill_memory(void* to, int byte, size_t bytes) override { std::memset(to, byte, bytes); }
    void write_memory(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
    void read_memory(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }

    void run_paths(const FrameParams& frame, const RenderPass& pass, const Recall& recall) override {
        const SceneView scene = recall.applied_to(scene_);
        const PassContext context{scene, frame, *tracer_, vectors_, film_.data()};
        constexpr uint32_t kRow = LightPathPlan::kPartners;
        const Packets packets(frame.from_lights ? PixelRegion{0, 0, kRow, frame.plan.count / kRow} : frame.region,
                              pass.pixels);
        // Threads take a batch's worth of packets at a time, so all finish within one batch of each other.
        const size_t step = std::max<size_t>(PathBatch::kCapacity / kPacketSize / pass.samples.count, 1);
        std::atomic<size_t> next = 0;
        const auto work = [&](int) {
            PathBatch& batch = batches_.local();
            for (size_t first; (first = next.fetch_add(step)) < packets.count() && !abandoned(pass);) {
                for (size_t packet = first; packet < std::min(first + step, packets.count()); ++packet) {
                    Packets::Buffer buffer;
                    const std::span<const uint32_t> pixels = packets.pixels(packet, buffer);
                    for (uint32_t i = 0; i < pass.samples.count && !abandoned(pass); ++i) {
                        batch.add(context, pixels, pass.samples.first + i);
                    }
                }
            }
            batch.flush(context);
        };
        arena_.execute([&] { tbb::parallel_for(0, threads_, work, tbb::simple_partitioner()); });
    }

    Cache* cache(uint32_t which) override {
        if (!caches_[which]) caches_[which] = std::make_unique_for_overwrite<Cache>();
        return caches_[which].get();
    }

    std::optional<ImageEstimate> train(const FrameParams& frame, const Recall& recall, Epoch epoch,
                                       const std::atomic<bool>* abandon) override {
        std::vector<CellSums> sums(cells_on(epoch.level));
        EpochSums totals{};
        epoch.sums = sums.data();
        epoch.totals = &totals;
        sums_bytes_ = std::max(sums_bytes_, sums.size() * sizeof(CellSums));
        const SceneView scene = recall.applied_to(scene_);
        const PassContext context{scene, frame, *tracer_, vectors_, nullptr};
        const uint32_t pixels = frame.region.pixel_count();
        const uint32_t step = std::clamp(pixels / uint32_t(threads_), 64U, kTrainingPixelsInBatch);
        const RenderPass pass{.abandon = abandon};
        arena_.execute([&] {
            tbb::parallel_for(0U, pixels, step, [&](uint32_t first) {
                if (!abandoned(pass)) batches_.local().train(context, epoch, first, min(step, pixels - first));
            });
        });
        if (abandoned(pass)) return std::nullopt;
        const ImageEstimate image = estimate_image(totals, epoch.brightness);
        arena_.execute(
            [&] { tbb::parallel_for(0U, cells_on(epoch.level), [&](uint32_t i) { fit_cell(epoch, image, i); }); });
        return image;
    }

    Accelerator accelerator_;
    VectorSet vectors_;
    int threads_;
    std::optional<tbb::global_control> thread_limit_;
    tbb::task_arena arena_;
    std::unique_ptr<BatchTracer> tracer_;
    tbb::enumerable_thread_specific<PathBatch> batches_;
    SceneView scene_{};
    FrameSetup setup_;
    Learner learner_;
    LightPlanner planner_;
    std::vector<std::byte> light_memory_;
    std::array<std::unique_ptr<Cache>, Learner::kCaches> caches_;
    size_t sums_bytes_ = 0;  ///< The most that an epoch has needed.
    decltype(DeviceStats::memory_bytes) scene_bytes_{};
    FrameParams frame_{};
    std::vector<double> film_;
};

}  // namespace

std::unique_ptr<Device> open_cpu_device(const CpuOptions& options) { return std::make_unique<CpuDevice>(options); }

}  // namespace glint
