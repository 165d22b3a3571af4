#include "device/cpu/stages.h"
#include "kernels/path/bounce.h"

namespace glint {
namespace {

void start(const Stage& stage, VectorSet, const SampleRequest* requests, PathState* states,
           std::span<const uint16_t> slots) {
    for (const uint16_t slot : slots) states[slot] = start_paths(OnePath{}, stage, requests[slot]);
}

// Flattening keeps a path's state in registers.
[[gnu::flatten]] Departures<uint64_t> bounce_each(const Stage& stage, VectorSet, const PathArrays& arrays,
                                                  std::span<const uint16_t> slots) {
    Departures<uint64_t> all{};
    for (int lane = 0; const uint16_t slot : slots) {
        const Departures<OnePath> left = bounce<kAllKinds>(OnePath{}, stage, arrays.at(slot));
        all.continuing |= uint64_t{left.continuing.present} << lane;
        all.shadowed |= uint64_t{left.shadowed.present} << lane++;
    }
    return all;
}

}  // namespace

const CpuStages kPlainStages{start, bounce_each, light_bounce_each, join_each};

}  // namespace glint
