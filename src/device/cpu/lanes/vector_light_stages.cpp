#include "device/cpu/stages.h"

#ifdef __x86_64__
#include "device/cpu/lanes/group.h"
#include "kernels/light_paths/bounce.h"
#include "kernels/light_paths/join.h"

namespace glint {

GLINT_AVX2_LOOP Departures<uint64_t> light_bounce_all(const Stage& stage, VectorSet vectors, const PathArrays& arrays,
                                                      std::span<const uint16_t> slots) {
    const Departures<lanes::Paths> left = light_bounce(all_of(slots, vectors), stage, refs_to(arrays, slots));
    return {left.continuing.set, left.shadowed.set};
}

GLINT_AVX2_LOOP uint64_t join_all(const Stage& stage, VectorSet vectors, const PathArrays& arrays,
                                  std::span<const uint16_t> slots) {
    return join(all_of(slots, vectors), stage, refs_to(arrays, slots)).set;
}

}  // namespace glint
#endif
