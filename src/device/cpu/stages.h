// The kernels' stages for a group of paths, run one path at a time or in vector lanes. The bits are the same.
#pragma once

#include <span>

#include "device/cpu/vector_set.h"
#include "kernels/path/start.h"

namespace glint {

inline constexpr size_t kGroupSize = 64;

/// Indexed by slot.
struct PathArrays {
    PathState* states;
    MediumStack* media;
    Hit* hits;
    ShadowRay* shadows;
    MediumStack* shadow_media;

    PathRefs<OnePath> at(uint16_t slot) const {
        return {states[slot], media[slot], hits[slot], shadows[slot], shadow_media[slot]};
    }
};

struct CpuStages {
    void (*start)(const Stage&, VectorSet, const SampleRequest* requests, PathState* states,
                  std::span<const uint16_t> slots);
    // These give a bit for each of the slots.
    Departures<uint64_t> (*bounce)(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
    Departures<uint64_t> (*light_bounce)(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
    uint64_t (*join)(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
};

// Each pair has a file to itself, since they take long to compile.
Departures<uint64_t> light_bounce_each(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
uint64_t join_each(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
Departures<uint64_t> light_bounce_all(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);
uint64_t join_all(const Stage&, VectorSet, const PathArrays&, std::span<const uint16_t> slots);

extern const CpuStages kPlainStages, kVectorStages;

inline const CpuStages& stages_for([[maybe_unused]] VectorSet vectors) {
#ifdef __x86_64__
    if (vectors != VectorSet::None) return kVectorStages;
#endif
    return kPlainStages;
}

}  // namespace glint
