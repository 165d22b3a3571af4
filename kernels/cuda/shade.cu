// The kernels that call the path stages: one stage each for the wavefront, and all of them in the fused kernel.
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/path_arrays.h"
#include "kernels/cuda/short_stack.h"
#include "kernels/cuda/warp.h"
#include "kernels/path/trace_path.h"

namespace glint::cuda {
namespace {

__global__ void __launch_bounds__(kBlockSize) generate(const __grid_constant__ Wave wave) {
    const Step step = wave.control->step;
    for (uint32_t i = thread_index(); i < step.fresh; i += thread_count()) {
        const SampleRequest request = wave.control->batch.request(step.first_fresh_slot + i);
        store(current_paths(wave), step.carried + i, start_paths(OnePath{}, wave.stage(), request));
    }
}

__global__ void __launch_bounds__(kBlockSize) cross_media(const __grid_constant__ Wave wave) {
    const PathArrays& paths = current_paths(wave);
    for (uint32_t index = thread_index(); index < wave.control->step.paths(); index += thread_count()) {
        if (!in_medium(wave.scene, {.seed = load_streaming(paths.rays.directions + index).seed})) continue;
        PathState path = load(paths, index);
        MediumStack media = load_media(paths.media, index, path.ray);
        Hit hit = load(wave.hits, index);
        const bool travelled = media.travelled != 0;
        cross_medium(wave.stage(), path, media, hit);
        store_streaming(paths.weights + index, path.weight);
        store(wave.hits, index, hit);
        if (!travelled) continue;
        store(paths.rays, index, path.ray);
        store(paths.media, index, media);
    }
}

/// Queues each path under its kind. Doing that here, and not as rays finish, keeps neighbours together for shading.
__global__ void __launch_bounds__(kBlockSize) sort_by_kind(const __grid_constant__ Wave wave) {
    constexpr uint32_t kRows = 4;  // A warp takes this many rows of 32 paths for each atomic.
    Control& control = *wave.control;
    const uint32_t count = control.step.paths();
    for (uint32_t first = (thread_index() - lane_index()) * kRows; first < count; first += thread_count() * kRows) {
        const auto path_in = [&](uint32_t row) { return first + row * kWarpSize + lane_index(); };
        ShadeKind kinds[kRows];
        for (uint32_t row = 0; row < kRows; ++row) {
            kinds[row] = path_in(row) < count ? classify(wave.scene, load_streaming(wave.hits.objects + path_in(row)))
                                              : ShadeKind::Count;
        }
        for (uint32_t kind = 0; kind < kShadeKinds; ++kind) {
            if ((wave.scene.shade_kinds >> kind & 1) == 0) continue;
            uint32_t members[kRows];
            uint32_t total = 0;
            for (uint32_t row = 0; row < kRows; ++row) {
                members[row] = vote(kinds[row] == ShadeKind(kind));
                total += count_set_bits(members[row]);
            }
            uint32_t* queue = wave.kind_queues[kind] + advance(control.kind_counts[kind], total);
            for (uint32_t row = 0; row < kRows; ++row) {
                if (kinds[row] == ShadeKind(kind)) {
                    store_streaming(queue + count_set_bits(members[row] & lanes_below()), path_in(row));
                }
                queue += count_set_bits(members[row]);
            }
        }
    }
}

/// Only General changes a path's media. The other kinds copy them at the end, and so keep no registers for them.
template <ShadeKind Kind, int Blocks>
__global__ void __launch_bounds__(kBlockSize, Blocks) shade_queue(const __grid_constant__ Wave wave) {
    using Can = Handles<kind_bit(Kind)>;
    Control& control = *wave.control;
    const PathArrays& paths = current_paths(wave);
    for_each_by_warp(control.kind_counts[uint32_t(Kind)].value, [&](uint32_t entry, bool valid) {
        PathState path{};
        ShadowRay shadow{};
        MediumStack media{}, shadow_media{};
        Departures<OnePath> left{{false}, {false}};
        uint32_t index = 0;
        count_lane("shade", valid);
        if (valid) {
            index = load_streaming(wave.kind_queues[uint32_t(Kind)] + entry);
            path = load(paths, index);
            Hit hit = load(wave.hits, index);
            constexpr uint32_t kColumns = Can::kCrossings ? MediumArrays::kCount : sizeof(Nesting) / sizeof(Column);
            if (Can::kMoreThanMatte && carries_media(path.ray)) load_into<kColumns>(media, paths.media, index);
            left = bounce<kind_bit(Kind)>(OnePath{}, wave.stage(), {path, media, hit, shadow, shadow_media});
        }
        if constexpr (Kind == ShadeKind::Miss) return;
        const uint32_t next = take_ticket(control.survivors, bool(left.continuing)).index;
        if (left.continuing) store(surviving_paths(wave), next, path);
        const uint32_t shadow_index = take_ticket(control.shadow_count, bool(left.shadowed)).index;
        if (left.shadowed) store(wave.shadows, shadow_index, shadow, path.progress.slot);

        const bool goes_on_inside = left.continuing && carries_media(path.ray);
        const bool shadow_inside = left.shadowed && carries_media(shadow.ray);
        if (!goes_on_inside && !shadow_inside) return;
        if constexpr (!Can::kCrossings) load_into(media, paths.media, index);
        if (goes_on_inside) store(surviving_paths(wave).media, next, media);
        if (shadow_inside) store(wave.shadows.media, shadow_index, Can::kCrossings ? shadow_media : media);
    });
}

/// Each thread keeps a path in registers from bounce to bounce, and starts another when it ends (Novák, Havran and
/// Dachsbacher 2010). Stopping after a set number of bounces keeps a launch short however long the paths are.
template <ShadeKind Richest, int Blocks>
__global__ void __launch_bounds__(kBlockSize, Blocks) run_paths(const __grid_constant__ Wave wave) {
    constexpr bool kMedia = Richest == ShadeKind::General;
    constexpr ShadeKinds kKinds = kMedia ? kAllKinds : kind_bit(ShadeKind::Miss) | kind_bit(Richest);
    Control& control = *wave.control;
    if (!control.step.fused) return;
    PathState path{};
    MediumStack media{};
    bool alive = thread_index() < control.step.carried;
    if (alive) path = load(current_paths(wave), thread_index());
    if (kMedia) media = load_media(current_paths(wave).media, thread_index(), path.ray);

    StackOverflow overflow;
    CountingTracer tracer{{wave.scene, ShortStack(wave, overflow)}};
    uint32_t bounces = 0;
    bool more = wave.always_fused;
    for (uint32_t step = 0; step < wave.fused_steps; ++step) {
        if (more) {
            const Ticket ticket = take_ticket(control.next_slot, !alive);
            more = ticket.end < control.batch.slot_count();
            if (!alive && ticket.index < control.batch.slot_count()) {
                alive = true;
                path = start_paths(OnePath{}, wave.stage(), control.batch.request(ticket.index));
            }
        }
        if (vote(alive) == 0) break;
        count_lane("fused", alive);
        if (!alive) continue;
        ++bounces;
        alive = advance_path<kKinds>(wave.stage(), path, media, tracer);
    }
    const uint32_t next = take_ticket(control.survivors, alive).index;
    if (alive) store(surviving_paths(wave), next, path);
    if (kMedia && alive && carries_media(path.ray)) store(surviving_paths(wave).media, next, media);
    add_to_total(control.totals.closest, bounces);
    add_to_total(control.totals.shadow, tracer.rays - bounces);
}

}  // namespace

Kernel<Wave> generate_kernel() { return generate; }
Kernel<Wave> medium_kernel() { return cross_media; }
Kernel<Wave> sort_kernel() { return sort_by_kind; }

// 2, 3, 4, 5 and 8 blocks on a multiprocessor leave a thread 255, 168, 128, 96 and 64 registers.
Kernel<Wave> shade_kernel(ShadeKind kind, bool tight) {
    using enum ShadeKind;
    switch (kind) {
        case Miss: return shade_queue<Miss, 8>;
        case Medium: return shade_queue<Medium, 4>;
        case Matte: return tight ? shade_queue<Matte, 5> : shade_queue<Matte, 4>;
        case Classic: return tight ? shade_queue<Classic, 4> : shade_queue<Classic, 3>;
        case Layered: return shade_queue<Layered, 3>;
        default: return shade_queue<General, 2>;
    }
}

Kernel<Wave> fused_kernel(ShadeKind richest, bool tight) {
    using enum ShadeKind;
    switch (richest) {
        case Miss:
        case Matte: return tight ? run_paths<Matte, 4> : run_paths<Matte, 3>;
        case Classic: return run_paths<Classic, 3>;
        default: return run_paths<General, 2>;
    }
}

}  // namespace glint::cuda
