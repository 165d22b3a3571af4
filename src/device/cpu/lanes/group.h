// A group of a batch's slots as a set of paths.
#pragma once

#include "device/cpu/lanes/executor.h"
#include "device/cpu/stages.h"

namespace glint {

static_assert(kGroupSize == lanes::kCount);

inline lanes::Paths all_of(std::span<const uint16_t> slots, VectorSet vectors) {
    return {lanes::first_lanes(int(slots.size())), vectors == VectorSet::Avx512};
}

inline PathRefs<lanes::Paths> refs_to(const PathArrays& arrays, std::span<const uint16_t> slots) {
    const uint16_t* at = slots.data();
    return {
        {arrays.states, at}, {arrays.media, at}, {arrays.hits, at}, {arrays.shadows, at}, {arrays.shadow_media, at}};
}

}  // namespace glint
