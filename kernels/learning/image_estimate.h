#pragma once

#include "kernels/learning/sums.h"

namespace glint {

/// What an epoch found of the whole image.
struct ImageEstimate {
    float brightness;  ///< Of scattered light; 0 if none was found.
    float variance;    ///< Of a sample, relative to its pixel.
    float cost;        ///< Of a sample, in vertices.
    /// How many times sooner than a plain tracer the epoch's paths would reach an error, but for the time to look up.
    float gain;

    /// The vertices that one unit of variance is worth.
    GLINT_HD float exchange() const { return cost / max(variance, 1e-3F); }
};

GLINT_HD ImageEstimate estimate_image(const EpochSums& totals, float earlier_brightness) {
    const float paths = totals.paths.value();
    // The first estimate is a geometric mean, which needs no scale.
    const float brightness = earlier_brightness > 0 ? earlier_brightness * max(totals.brightness.value() / paths, 0.01F)
                             : totals.lit.value() > 0 ? expf(totals.log_brightness.value() / totals.lit.value())
                                                      : 0;
    const auto over = [](float a, float b) { return a > 0 && b > 0 ? a / b : 1; };
    const float variance = totals.variance.value(), cost = totals.cost.value();
    const float guiding = over(totals.unguided.value(), totals.guided.value());
    return {brightness > 1e-30F && brightness < 1e30F ? brightness : 0, variance / paths, cost / paths,
            over(variance + totals.plain_variance.value(), variance) * over(cost + totals.plain_cost.value(), cost) *
                guiding};
}

}  // namespace glint
