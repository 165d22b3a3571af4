// What the noise test knows of a block of pixels in one channel, and what follows from it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compare/subject.h"

namespace glint {

/// One channel of a render: per pixel the mean, the variance of one sample, and the number of samples.
struct ChannelSamples {
    std::span<const float> mean, variance, count;
};

/// Sums over a block's pixels. All but the plain ones carry each pixel's weight, or its square.
struct BlockSums {
    double difference = 0;
    double allowance = 0;        ///< What the tolerance excuses of the difference.
    double spread = 0;           ///< Of squared differences: the noise as observed.
    double variance = 0;         ///< Of the difference, as the pooled samples predict it.
    double tail_variance = 0;    ///< That of the Gaussian whose tail bounds the difference's.
    double largest_step = 0;     ///< The most that one sample can have moved the difference; a maximum, not a sum.
    double level = 0;            ///< Of brightness.
    double spread_growth = 0;    ///< What a relative change r would add to the spread, over r squared.
    double variance_growth = 0;  ///< The same for the tail variance.
    double plain_a = 0, plain_b = 0;

    BlockSums& operator+=(const BlockSums& other);

    /// Noise alone gives evidence e or more with a chance of at most 2 exp(-e). `symmetric` says that the images have
    /// the same sample counts, so that each pixel's difference is as likely to have the other sign.
    double evidence(bool symmetric) const;
    /// The smallest relative change of the block's brightness that would reach `needed` evidence 19 times in 20.
    double detectable_change(double needed, bool symmetric) const;
};

/// One channel of both renders.
struct ChannelPair {
    ChannelSamples a, b;
    /// The tolerance is a share of a pixel's value or of this, whichever is larger. A normal's part may be 0 by
    /// rounding.
    double least_level = 0;
};

/// The samples of one pixel of both images, taken together. If the images differ only by noise, it is chance which
/// sample fell to which image, so nothing in here favours either.
struct Pool {
    double mean = 0;
    double scatter = 0;  ///< The sum of squared deviations from that mean.
    double count_a = 0, count_b = 0;

    Pool(const ChannelSamples& a, const ChannelSamples& b, size_t pixel);

    double count() const { return count_a + count_b; }
    double sample_variance() const { return scatter / (count() - 1); }
    /// How much a Gaussian's variance must exceed that of the difference to bound its tails (Kearns and Saul 1998).
    double tail_factor() const;
};

/// One for each pixel. Only those of the subject have a level that could change.
std::vector<BlockSums> pixel_sums(const ChannelPair& channel, uint32_t width, double tolerance, const Subject& subject);

}  // namespace glint
