#include "device/cpu/stages.h"
#include "kernels/light_paths/bounce.h"
#include "kernels/light_paths/join.h"

namespace glint {

Departures<uint64_t> light_bounce_each(const Stage& stage, VectorSet, const PathArrays& arrays,
                                       std::span<const uint16_t> slots) {
    Departures<uint64_t> all{};
    for (int lane = 0; const uint16_t slot : slots) {
        const Departures<OnePath> left = light_bounce(OnePath{}, stage, arrays.at(slot));
        all.continuing |= uint64_t{left.continuing.present} << lane;
        all.shadowed |= uint64_t{left.shadowed.present} << lane++;
    }
    return all;
}

uint64_t join_each(const Stage& stage, VectorSet, const PathArrays& arrays, std::span<const uint16_t> slots) {
    uint64_t shadowed = 0;
    for (int lane = 0; const uint16_t slot : slots)
        shadowed |= uint64_t{join(OnePath{}, stage, arrays.at(slot)).present} << lane++;
    return shadowed;
}

}  // namespace glint
