#pragma once

#include "compile/frame_setup.h"
#include "device/cuda/scene_memory.h"
#include "device/cuda/scheduler.h"
#include "device/light_paths/planner.h"

namespace glint::cuda {

/// Makes the GPU current on this thread. Throws a DeviceError that says why if it cannot run this build's kernels.
cudaDeviceProp select_card(int index);

/// All its work goes through one stream, which is idle between calls.
class CudaDevice final : public Device, Learner::Engine, LightEngine {
public:
    CudaDevice(int index, const Tunables& tunables);
    ~CudaDevice() override;

    std::string id() const override { return "cuda:" + std::to_string(index_); }
    std::string description() const override { return card_.name; }
    bool needs_bvh() const override { return true; }

    void upload(const CompiledScene& scene) override;
    void begin_frame(const FrameParams& frame) override;
    void render(const RenderPass& pass) override;
    std::vector<double> read_film() override;
    void write_film(std::span<const double> sums) override;
    void resolve(std::span<PreviewPixel> pixels) override;
    DeviceStats stats() const override;

    int index() const { return index_; }
    cudaStream_t stream() const { return stream_.get(); }
    /// Runs `work` with this GPU current, and waits for the stream, even if it throws.
    void perform(const char* name, const std::function<void()>& work);
    /// Starts resolving the film into `bytes` of device memory.
    void enqueue_resolve(PreviewPixel* pixels, size_t bytes);

private:
    Cache* cache(uint32_t which) override;
    std::optional<ImageEstimate> train(const FrameParams& frame, const Recall& recall, Epoch epoch,
                                       const std::atomic<bool>* abandon) override;
    void render_samples(const RenderPass& pass, const Recall& recall) override;

    std::byte* light_memory(size_t bytes) override;
    size_t light_budget() const override;
    void fill_memory(void* to, int byte, size_t bytes) override;
    void write_memory(void* to, const void* from, size_t bytes) override { transfer_.upload(to, from, bytes); }
    void read_memory(void* to, const void* from, size_t bytes) override { transfer_.download(to, from, bytes); }
    void run_paths(const FrameParams& frame, const RenderPass& pass, const Recall& recall) override;
    Recall recall_at(uint64_t sample) override { return learner_.recall_at(sample, *this); }

    const FrameParams& frame() const;
    size_t film_size() const { return size_t(frame().region.pixel_count()) * frame().film.stride; }
    void place_scene(const CompiledScene& scene);
    void set_up_scene(const FrameParams& frame);
    void make_room(DeviceBuffer& buffer, size_t bytes, std::string_view what);
    [[noreturn]] void does_not_fit(std::string_view what, const std::string& need) const;

    int index_;
    cudaDeviceProp card_;
    Stream stream_;
    Transfer transfer_;
    SceneMemory scene_memory_;
    Scheduler scheduler_;
    DeviceBuffer film_, preview_, pixel_list_, open_shells_;
    std::optional<SceneView> scene_;
    FrameSetup setup_;
    Learner learner_;
    std::array<DeviceBuffer, Learner::kCaches> caches_;
    DeviceBuffer sums_;
    LightPlanner planner_;
    DeviceBuffer light_memory_;
    Recall prepared_recall_;
    std::optional<FrameParams> frame_;
};

}  // namespace glint::cuda
