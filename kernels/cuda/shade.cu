// The kernels that call the path stages: one stage each for the wavefront, and all of them in the fused kernel.
#include "kernels/cuda/fused.h"
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/shading.h"
#include "kernels/path/trace_path.h"

namespace glint::cuda {
namespace {

template <bool Curved>
__global__ void __launch_bounds__(kBlockSize) generate(const __grid_constant__ Wave wave) {
    const Step step = wave.control->step;
    for (uint32_t i = thread_index(); i < step.fresh; i += thread_count()) {
        const SampleRequest request = wave.control->batch.request(step.first_fresh_slot + i);
        store(current_paths(wave), step.carried + i, start_paths<Curved>(OnePath{}, wave.stage(), request));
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

/// The compiler then leaves out all that light paths need.
GLINT_DEVICE Stage without_light_paths(const Wave& wave) {
    return {wave.scene, wave.frame, {wave.slots.colors, wave.slots.features, wave.slots.trails}};
}

template <ShadeKind Kind, int Blocks>
__global__ void __launch_bounds__(kBlockSize, Blocks) shade_queue(const __grid_constant__ Wave wave) {
    shade_queued<Kind>(wave, without_light_paths(wave));
}

/// In line it spills four times as much, and can crash nvcc 13.0.
__device__ __attribute__((noinline)) bool advance_any_path(const Stage& stage, PathState& path, MediumStack& media,
                                                           CountingTracer& tracer) {
    return advance_path<kAllKinds>(stage, path, media, tracer);
}

template <ShadeKind Richest, int Blocks>
__global__ void __launch_bounds__(kBlockSize, Blocks) run_paths(const __grid_constant__ Wave wave) {
    constexpr bool kMedia = Richest == ShadeKind::General;
    const Stage stage = kMedia ? wave.stage() : without_light_paths(wave);
    run_fused<kMedia>(
        wave,
        [&](const SampleRequest& request, MediumStack& media) GLINT_IN_PLACE {
            PathState path = start_paths(OnePath{}, stage, request);
            if (kMedia) start_in_media(wave.scene, path.ray, media);
            return path;
        },
        [&](PathState& path, MediumStack& media, CountingTracer& tracer) GLINT_IN_PLACE {
            if constexpr (kMedia) {
                return advance_any_path(stage, path, media, tracer);
            } else {
                return advance_path < kind_bit(ShadeKind::Miss) | kind_bit(Richest) > (stage, path, media, tracer);
            }
        });
}

}  // namespace

Kernel<Wave> generate_kernel(bool curved) { return curved ? generate<true> : generate<false>; }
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
