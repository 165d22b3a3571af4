// One channel of two sets of independent renders, summed over blocks. Each render gives one number for a block, so
// nothing is assumed about how the noise of its pixels is related.
#pragma once

#include <span>
#include <string>

#include "compare/subject.h"

namespace glint {

/// The even renders are weighed by what the odd ones show, and the odd by the even. If a render had a say in its own
/// weights, its bright noise would count for less than its dark noise, and the noisier side would seem the darker.
inline size_t half_of(size_t render) { return render % 2; }
/// How many of the renders from `first` up to `end` are in this half.
inline size_t count_in_half(size_t half, size_t first, size_t end) {
    return (end + 1 - half) / 2 - (first + 1 - half) / 2;
}

enum class Weighing {
    ByNoise,  ///< Keeps a lamp's edge from drowning a wall, but weighs rare bright paths by the luck of their
              ///< neighbours.
    ByLevel,  ///< Counts those paths alike. Only blocks large enough to hold many are summed.
};

struct SeededChannel {
    std::string name;
    std::vector<std::span<const float>> renders;  ///< Those of the first side, then those of the second.
    size_t count_a = 0;
    double tolerance = 0;
    double rounding_error = 0;  ///< Relative, of half floats.
    double least_level = 0;     ///< See ChannelPair.
    bool is_8_bit = false;
    Weighing weighing = Weighing::ByNoise;
    double share = 1;  ///< Of the false-alarm rate.

    size_t count_b() const { return renders.size() - count_a; }
};

/// Nothing in here but the plain sums depends on which side a render belongs to.
struct SeedSums {
    struct Block {
        double allowance = 0;  ///< What the tolerance excuses of a difference between the sides' means.
        double rounding = 0;   ///< The variance that whole 8-bit steps may hide.
        double level = 0;      ///< Of the subject's brightness.
        double plain_a = 0, plain_b = 0;

        Block& operator+=(const Block& other);
    };

    Tiling tiling;
    std::vector<Block> blocks;
    std::vector<std::vector<float>> scores;  ///< By render and block: the weighted sum of its excess over its half.

    SeedSums(const SeededChannel& channel, const Tiling& pixels, const Subject& subject);

    /// See `Tiling::coarser`.
    SeedSums coarser(bool shifted = false) const;

private:
    explicit SeedSums(const Tiling& of_blocks) : tiling(of_blocks) {}
};

}  // namespace glint
