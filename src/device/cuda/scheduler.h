// Takes a pass's samples through the kernels.
//
// A pass is cut into batches that fit the sample slots. The device plans each step of a batch itself, so the host only
// keeps it supplied with identical submissions: a few wavefront rounds, one fused launch, and a report. Two submissions
// are always queued, so the GPU never waits while the host reads a report.
#pragma once

#include <optional>

#include "device/cuda/path_memory.h"
#include "device/cuda/stage_timer.h"
#include "device/cuda/tunables.h"
#include "device/device.h"

namespace glint::cuda {

class Scheduler {
public:
    Scheduler(const cudaDeviceProp& card, const Tunables& tunables, cudaStream_t stream);

    bool prepared() const { return prepared_; }
    /// Samples go to the film or, if the frame is for training, to the epoch.
    void prepare(const SceneView& scene, const FrameParams& frame, double* film, const Epoch& epoch = {});
    /// Call when the scene or the frame changes.
    void unprepare() { prepared_ = false; }
    void release_memory();

    /// `pixel_list` is the device's copy of `pass.pixels`. The stream is idle afterwards.
    void render(const RenderPass& pass, const uint32_t* pixel_list);

    void clear_stats();
    void add_to(DeviceStats& stats) const;

private:
    struct Launch {
        Kernel<Wave> kernel;
        Grid grid;
        std::optional<Stage> ends;
    };

    struct Submission {
        StageTimer timer;
        PinnedMemory report = make_pinned(sizeof(Control));
        Event done = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
        Graph graph;
    };

    enum class Stacks { No, Yes };

    Launch filling(Kernel<Wave> kernel, Stacks stacks = Stacks::No) const;
    bool trains() const { return wave_.frame.learning == Learning::Training; }
    bool prefers_fused() const;
    void add_tracing(Kernel<Wave> (*kernel)(bool cutouts));
    void add_shadows();
    void choose_round();
    void assign_memory();

    void render_batch(const Batch& batch, const RenderPass& pass);
    void run(const Launch& step, StageTimer& timer) const;
    void enqueue_steps(Submission& submission, bool capturing) const;
    void enqueue_report(Submission& submission) const;
    void send(Submission& submission);
    const Control& await(Submission& submission);

    uint32_t multiprocessors_;
    Tunables tunables_;
    cudaStream_t stream_;
    DeviceBuffer control_;
    PathMemory memory_;
    std::array<Submission, 2> submissions_;
    Submission closing_;

    bool prepared_ = false;
    Wave wave_{};
    uint32_t slot_capacity_ = 0;
    std::vector<Launch> round_;
    Launch fused_{}, fold_{};
    uint32_t submissions_sent_ = 0;

    RayTotals totals_{};
    StageSeconds seconds_{};
};

}  // namespace glint::cuda
