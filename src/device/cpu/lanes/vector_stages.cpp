#include "device/cpu/stages.h"

#ifdef __x86_64__
#include "device/cpu/lanes/group.h"
#include "kernels/path/bounce.h"

namespace glint {
namespace {

GLINT_AVX2_LOOP void start(const Stage& stage, VectorSet vectors, const SampleRequest* requests, PathState* states,
                           std::span<const uint16_t> slots) {
    const lanes::Paths paths = all_of(slots, vectors);
    const lanes::Refs<PathState> to{states, slots.data()};
    store(paths, to, start_paths(paths, stage, load(paths, lanes::Refs<const SampleRequest>{requests, slots.data()})));
}

// A step that no path of the group takes costs next to nothing, so one copy serves all kinds.
GLINT_AVX2_LOOP Departures<uint64_t> bounce_all(const Stage& stage, VectorSet vectors, const PathArrays& arrays,
                                                std::span<const uint16_t> slots) {
    const Departures<lanes::Paths> left = bounce<kAllKinds>(all_of(slots, vectors), stage, refs_to(arrays, slots));
    return {left.continuing.set, left.shadowed.set};
}

}  // namespace

const CpuStages kVectorStages{start, bounce_all, light_bounce_all, join_all};

}  // namespace glint
#endif
