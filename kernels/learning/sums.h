// The statistics that an epoch's training paths gather. They are integers, so the order of adding changes no bit.
#pragma once

#include "kernels/learning/cache.h"
#include "kernels/math/atomics.h"

namespace glint {

/// A sum in fixed point. Terms are held within a bound, so that the 2^24 which an epoch can add do not overflow.
template <int FractionBits>
class FixedPointSum {
public:
    GLINT_HD void add(float term) {
        const auto bits = static_cast<long long>(clamp(term, -kMost, kMost) * kScale);
        if (bits == 0 || !is_finite(term)) return;
        atomic_add(bits_, static_cast<unsigned long long>(bits));
    }

    GLINT_HD float value() const { return float(static_cast<long long>(bits_)) / kScale; }

private:
    static constexpr float kScale = float(1ULL << FractionBits), kMost = 0x1p39F / kScale;
    unsigned long long bits_;
};

using FixedSum = FixedPointSum<19>;
/// For terms of at most 1.
using FineSum = FixedPointSum<38>;

/// Of the numbers that are offered, keeps the one with the highest rank.
class Highest {
public:
    GLINT_HD void offer(uint32_t rank, float number) {
        const unsigned long long word = static_cast<unsigned long long>(rank) << 32 | float_bits(number);
        atomic_max(word_, word);
    }

    GLINT_HD bool empty() const { return word_ == 0; }
    GLINT_HD float value() const { return bits_float(uint32_t(word_)); }

private:
    unsigned long long word_;
};

/// Light from one part of the sphere about a cell's pivot.
struct DirectionSums {
    FixedSum weight, weight_square;
    FixedSum direction[3];
    FixedSum nearness;  ///< The cell's radius over the light's distance.
};

/// The samples of one group of lights.
struct GroupSums {
    FineSum samples;
    struct {
        FineSum stake, yield_square;
    } zones[LightFocus::kZones];
};

/// Light is counted in units of the brightness of the path's pixel. A stake is a throughput in those units, for light
/// as bright as the image.
struct CellSums {
    static constexpr uint32_t kPoints = 32;
    /// Each face of a cube is cut in four.
    static constexpr uint32_t kDirections = 24;

    FixedSum onward_rays, onward_stake_square, onward_light_square, onward_cost;
    FineSum shadow_rays, offered, arrived;
    FixedSum guidable, moments[kGuidedShares];
    FixedSum seen, brightness;
    GroupSums groups[LightOdds::kGroups];
    DirectionSums directions[kDirections];
    /// Vertices drawn evenly from all, to place the cuts.
    Highest points[kPoints][6];
};

/// Over all of an epoch's paths.
struct EpochSums {
    FixedSum paths, variance, cost;
    /// How much more of the two a plain tracer would have had, guiding apart.
    FixedSum plain_variance, plain_cost;
    FixedSum unguided, guided;  ///< The second moment over all vertices, without and with their guides.
    FixedSum lit, log_brightness, brightness;
};

/// What the functions that train one level share.
struct Epoch {
    Cache* cache;
    CellSums* sums;  ///< One for each cell of the level.
    EpochSums* totals;
    uint32_t level;
    float brightness;  ///< Of the image, as the earlier epochs found it; 0 if they found no light.
};

/// A training frame takes this many samples of each pixel, so that their difference shows the noise.
inline constexpr uint32_t kTrainingSamples = 2;
/// No film gets this far, so the film's samples owe nothing to those that trained.
inline constexpr uint32_t kFirstTrainingSample = 1U << 31;
/// A shadow ray's cost, in vertices.
inline constexpr float kShadowCost = 0.35F;

}  // namespace glint
