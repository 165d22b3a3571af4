#include "device/cpu/stages.h"

#ifdef __x86_64__
#include "device/cpu/lanes/executor.h"
#include "kernels/path/bounce.h"

namespace glint {
namespace {

static_assert(kGroupSize == lanes::kCount);

lanes::Paths all_of(std::span<const uint16_t> slots, VectorSet vectors) {
    return {lanes::first_lanes(int(slots.size())), vectors == VectorSet::Avx512};
}

GLINT_AVX2_LOOP void start(const Stage& stage, VectorSet vectors, const SampleRequest* requests, PathState* states,
                           std::span<const uint16_t> slots) {
    const lanes::Paths paths = all_of(slots, vectors);
    const lanes::Refs<PathState> to{states, slots.data()};
    store(paths, to, start_paths(paths, stage, load(paths, lanes::Refs<const SampleRequest>{requests, slots.data()})));
}

// A step that no path of the group takes costs next to nothing, so one copy serves all kinds.
GLINT_AVX2_LOOP Departures<uint64_t> bounce_all(const Stage& stage, VectorSet vectors, const PathArrays& arrays,
                                                std::span<const uint16_t> slots) {
    const uint16_t* at = slots.data();
    const Departures<lanes::Paths> left = bounce<kAllKinds>(
        all_of(slots, vectors), stage,
        {{arrays.states, at}, {arrays.media, at}, {arrays.hits, at}, {arrays.shadows, at}, {arrays.shadow_media, at}});
    return {left.continuing.set, left.shadowed.set};
}

}  // namespace

const CpuStages kVectorStages{start, bounce_all};

}  // namespace glint
#endif
