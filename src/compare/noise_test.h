// Do two renders differ by more than their noise? docs/comparing.md gives the method.
#pragma once

#include "compare/findings.h"
#include "compare/subject.h"
#include "image/image.h"

namespace glint {

/// A channel beside the picture, with a bound on the variance of its samples.
struct NoisyChannel {
    struct Side {
        std::vector<float> mean, variance;
    };

    std::string name;
    Side a, b;
    double least_level = 0;  ///< See ChannelPair.
};

/// Whether the image has the channels that `--aov variance` writes.
bool has_variance(const Image& image);

/// The relative error with which a file of this precision holds a value, if it is of floats.
inline double rounding_error(Precision precision) { return precision == Precision::Half ? 0x1p-11 : 0; }

/// The most variance that samples between 0 and 1 can have, given their mean.
std::vector<float> variance_of_unit_samples(const std::vector<float>& means, const std::vector<float>& counts);

/// Tests red, green, blue, alpha and the `layers`. Both images have variance, one size, and finite values.
NoiseResult test_against_noise(const Image& a, const Image& b, const NoiseSettings& settings,
                               const Subject& subject = {}, std::span<const NoisyChannel> layers = {});

}  // namespace glint
