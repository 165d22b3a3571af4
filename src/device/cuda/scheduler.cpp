#include "device/cuda/scheduler.h"

#include <algorithm>

namespace glint::cuda {
namespace {

constexpr uint32_t kStagesPerRound = 6;
/// One thread folds a pixel's samples, so a batch holds few enough to keep that short, and enough to spare the film.
constexpr uint32_t kMostSamplesInBatch = 256, kPreferredSamplesInBatch = 32;
/// A trail takes about a kilobyte.
constexpr uint32_t kMostTrails = 1U << 19;
/// A graph pays for its making only if it is launched often, which it is not while a camera moves.
constexpr uint32_t kSubmissionsBeforeGraph = 6;

/// The fused kernel that can shade the whole scene.
ShadeKind richest_kind(const Wave& wave) {
    const auto last = ShadeKind(highest_set_bit(wave.scene.shade_kinds | 1));
    const bool two_way = wave.frame.from_lights || wave.frame.weighs();
    return last == ShadeKind::Layered || (wave.scene.features & kSceneMedia) != 0 || two_way ? ShadeKind::General
                                                                                             : last;
}

/// The size of the fewest, nearly equal parts of `total` that are at most `limit`.
uint32_t even_part(uint32_t total, uint32_t limit) {
    const uint32_t parts = (total - 1) / limit + 1;
    return (total - 1) / parts + 1;
}

StageTimer make_timer(const Tunables& tunables, cudaStream_t stream, uint32_t stages) {
    return {stream, tunables.timing != 0 ? stages : 0};
}

}  // namespace

Scheduler::Scheduler(const cudaDeviceProp& card, const Tunables& tunables, cudaStream_t stream)
    : multiprocessors_(card.multiProcessorCount),
      tunables_(tunables),
      stream_(stream),
      submissions_{Submission{make_timer(tunables, stream, tunables.rounds * kStagesPerRound + 1)},
                   Submission{make_timer(tunables, stream, tunables.rounds * kStagesPerRound + 1)}},
      closing_{make_timer(tunables, stream, 1)} {
    if (tunables_.paths == 0) tunables_.paths = 8 * multiprocessors_ * card.maxThreadsPerMultiProcessor;
    control_.resize(sizeof(Control));
    // Reports copy the padding too.
    check(cudaMemsetAsync(control_.as<void>(), 0, sizeof(Control), stream_), "clear GPU memory");
    check(cudaStreamSynchronize(stream_), "clear GPU memory");
}

/// A launch of as many blocks as the GPU runs at once.
Scheduler::Launch Scheduler::filling(Kernel<Wave> kernel, Stacks stacks) const {
    const bool traces = stacks == Stacks::Yes;
    const size_t shared_bytes = traces ? shared_stack_bytes(tunables_.stack) : 0;
    int fitting = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, reinterpret_cast<const void*>(kernel), kBlockSize,
                                                        shared_bytes),
          "size a launch");
    uint32_t blocks = std::max(fitting, 1);
    if (traces && tunables_.trace_blocks != 0) blocks = std::min(blocks, tunables_.trace_blocks);
    return {kernel, {blocks * multiprocessors_, kBlockSize, shared_bytes}};
}

/// Keeping state in registers wins while traversal is short and the materials are few and light.
bool Scheduler::prefers_fused() const {
    if (tunables_.schedule != Schedule::Auto) return tunables_.schedule == Schedule::Fused;
    const BvhView& bvh = wave_.scene.bvh;
    return bvh.triangles.size + bvh.instances.size < tunables_.fused_below && richest_kind(wave_) != ShadeKind::General;
}

void Scheduler::add_tracing(Kernel<Wave> (*kernel)(bool cutouts)) {
    const bool cutouts = (wave_.scene.features & kSceneCutouts) != 0;
    if (!cutouts || wave_.retraces) round_.push_back(filling(kernel(false), Stacks::Yes));
    if (cutouts) round_.push_back(filling(kernel(true), Stacks::Yes));
}

void Scheduler::add_shadows() {
    round_.back().ends = Stage::Shade;
    if (wave_.screens_shadows) {
        round_.push_back(filling(screening_shadow_kernel(), Stacks::Yes));
        round_.push_back(filling(transmitting_shadow_kernel(), Stacks::Yes));
    } else {
        add_tracing(shadow_kernel);
    }
    round_.back().ends = Stage::Shadow;
}

void Scheduler::choose_round() {
    round_.clear();
    if (wave_.always_fused) return;
    const FrameParams& frame = wave_.frame;
    round_.push_back(filling(frame.from_lights ? emit_kernel() : generate_kernel(frame.camera.curved != 0)));
    if (!frame.from_lights && (wave_.scene.features & kSceneCameraInside) != 0)
        round_.push_back(filling(enclose_kernel()));
    round_.back().ends = Stage::Generate;

    add_tracing(closest_kernel);
    round_.back().ends = Stage::Trace;

    if ((wave_.scene.features & kSceneMedia) != 0) round_.push_back(filling(medium_kernel()));
    round_.push_back(filling(sort_kernel()));
    if (frame.weighs() && frame.plan.joins()) {
        round_.push_back(filling(join_kernel()));
        add_shadows();
        round_.push_back({end_joining_kernel(), kOneThread});
    }
    if (frame.from_lights) round_.push_back(filling(light_shade_kernel()));
    for (uint32_t kind = 0; kind < kShadeKinds && !frame.from_lights; ++kind) {
        if ((wave_.scene.shade_kinds >> kind & 1) == 0) continue;
        round_.push_back(filling(frame.weighs() ? weighing_kernel(ShadeKind(kind))
                                                : shade_kernel(ShadeKind(kind), tunables_.tight != 0)));
    }
    add_shadows();
}

void Scheduler::assign_memory() {
    const uint64_t pixels = wave_.frame.paths_in_sample();
    const uint32_t samples = wave_.frame.plan.count > 0 ? wave_.frame.plan.samples_held : kMostSamplesInBatch;
    const uint64_t useful = trains() ? std::min<uint64_t>(pixels * kTrainingSamples, kMostTrails)
                                     : std::max<uint64_t>(pixels * samples, kTrainingSamples);
    // A training pixel's samples must share a batch.
    const auto slots =
        uint32_t(std::clamp<uint64_t>(uint64_t(tunables_.paths) * tunables_.slots, kTrainingSamples, useful));
    uint32_t paths = std::min(tunables_.paths, slots);
    if (wave_.always_fused) paths = std::min(paths, fused_.grid.blocks * kBlockSize);
    const PathCapacity capacity = memory_.assign(wave_, {blocks_for(paths) * kBlockSize, slots});
    slot_capacity_ = capacity.slots;
    wave_.path_capacity = capacity.paths;
    wave_.tail_paths = tunables_.tail != 0 ? std::min(tunables_.paths / tunables_.tail, capacity.paths) : 0;
    fused_.grid.blocks = blocks_for(wave_.always_fused ? capacity.paths : std::max(wave_.tail_paths, 1U));
}

void Scheduler::prepare(const SceneView& scene, const FrameParams& frame, double* film, const Epoch& epoch) {
    wave_ = {.scene = scene, .frame = frame, .film = film, .epoch = epoch, .control = control_.as<Control>()};
    wave_.always_fused = frame.traversal_cost || prefers_fused();
    wave_.retraces = (scene.features & kSceneCutouts) != 0 && tunables_.retrace != 0;
    wave_.screens_shadows = shadows_may_pass(scene, frame) || frame.from_lights || frame.plan.findings != nullptr;
    wave_.fused_steps = tunables_.steps;
    wave_.refill_lanes = tunables_.refill;
    wave_.item_lanes = tunables_.postpone;
    wave_.shared_stack_entries = tunables_.stack;

    choose_round();
    const Kernel<Wave> fused =
        frame.from_lights ? fused_light_kernel() : fused_kernel(richest_kind(wave_), tunables_.tight != 0);
    fused_ = filling(frame.traversal_cost ? traversal_cost_kernel() : fused, Stacks::Yes);
    fused_.ends = Stage::Fused;
    fold_ = filling(trains() ? train_kernel() : fold_kernel());
    fold_.ends = Stage::Film;
    assign_memory();

    for (Submission& submission : submissions_) submission.graph.reset();
    submissions_sent_ = 0;
    prepared_ = true;
}

void Scheduler::release_memory() {
    unprepare();
    memory_.release();
}

void Scheduler::render(const RenderPass& pass, const uint32_t* pixel_list) {
    const uint32_t pixels = pass.pixels.empty() ? wave_.frame.paths_in_sample() : uint32_t(pass.pixels.size());
    const uint32_t samples = pass.samples.count;
    const uint32_t most_samples = std::clamp(slot_capacity_ / pixels, kPreferredSamplesInBatch, kMostSamplesInBatch);
    const uint32_t sample_step = even_part(samples, std::min(most_samples, slot_capacity_));
    const uint32_t pixel_step = even_part(pixels, slot_capacity_ / sample_step);
    for (uint64_t sample = 0; sample < samples; sample += sample_step) {
        for (uint64_t pixel = 0; pixel < pixels; pixel += pixel_step) {
            if (abandoned(pass)) return;
            render_batch({pixel_list, uint32_t(pixel), std::min(pixel_step, pixels - uint32_t(pixel)),
                          pass.samples.first + uint32_t(sample), std::min(sample_step, samples - uint32_t(sample))},
                         pass);
        }
    }
}

void Scheduler::render_batch(const Batch& batch, const RenderPass& pass) {
    const ProfileRange range("batch");
    launch(begin_batch_kernel(), kOneThread, stream_, wave_.control, batch);
    Submission* ahead = &submissions_[0];
    Submission* behind = &submissions_[1];
    bool finished = false;
    send(*behind);
    do {
        std::swap(ahead, behind);
        send(*behind);
        finished = await(*ahead).finished();
    } while (!finished && !abandoned(pass));

    closing_.timer.start(false);
    if (finished) run(fold_, closing_.timer);
    enqueue_report(closing_);
    await(*behind);
    const RayTotals& totals = await(closing_).totals;
    totals_.closest += totals.closest;
    totals_.shadow += totals.shadow;
    totals_.dropped_samples += totals.dropped_samples;
}

void Scheduler::run(const Launch& step, StageTimer& timer) const {
    launch(step.kernel, step.grid, stream_, wave_);
    if (step.ends) timer.end_of(*step.ends);
}

void Scheduler::enqueue_steps(Submission& submission, bool capturing) const {
    submission.timer.start(capturing);
    for (uint32_t round = 0; round < tunables_.rounds && !round_.empty(); ++round) {
        launch(plan_step_kernel(), kOneThread, stream_, wave_, false);
        for (const Launch& step : round_) run(step, submission.timer);
    }
    launch(plan_step_kernel(), kOneThread, stream_, wave_, true);
    run(fused_, submission.timer);
}

void Scheduler::enqueue_report(Submission& submission) const {
    check(cudaMemcpyAsync(submission.report.get(), wave_.control, sizeof(Control), cudaMemcpyDeviceToHost, stream_),
          "start a copy");
    check(cudaEventRecordWithFlags(submission.done.get(), stream_, cudaEventRecordDefault), "record an event");
}

void Scheduler::send(Submission& submission) {
    if (!submission.graph && tunables_.graphs != 0 && ++submissions_sent_ > kSubmissionsBeforeGraph) {
        submission.graph = capture_graph(stream_, [&] { enqueue_steps(submission, true); });
    }
    if (submission.graph) {
        check(cudaGraphLaunch(submission.graph.get(), stream_), "launch a graph");
    } else {
        enqueue_steps(submission, false);
    }
    enqueue_report(submission);
}

const Control& Scheduler::await(Submission& submission) {
    check(cudaEventSynchronize(submission.done.get()), "finish rendering");
    submission.timer.add_to(seconds_);
    return *static_cast<const Control*>(submission.report.get());
}

void Scheduler::clear_stats() {
    totals_ = {};
    seconds_ = {};
}

void Scheduler::add_to(DeviceStats& stats) const {
    stats.closest_rays = totals_.closest;
    stats.shadow_rays = totals_.shadow;
    stats.dropped_samples = totals_.dropped_samples;
    for (size_t i = 0; i < seconds_.size(); ++i) stats.stages.push_back({kStageNames[i], seconds_[i]});
    stats.memory_bytes[size_t(MemoryCategory::Paths)] += memory_.bytes() + control_.capacity();
}

}  // namespace glint::cuda
