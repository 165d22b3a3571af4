// Finds light that comes in a few bright samples, such as a caustic by camera paths, and that one image has lost.
//
// Each such sample is as uncertain as it is bright, so a bound that knows only the variance needs dozens of them. But
// it is also a coin's toss which image a sample fell to, and a dozen that all fell to one are evidence enough.
// Chernoff's bound on the sum of the differences, with each pixel's own moment generating function, counts them so.
#pragma once

#include "compare/block_sums.h"
#include "compare/findings.h"

namespace glint {

struct RarePathSettings {
    double tolerance, ties;
    bool symmetric;  ///< The images have the same sample counts.
    double share;    ///< Of the false-alarm rate.
};

/// Tests the sum of the channels.
void find_lost_rare_paths(std::span<const ChannelPair> colors, const Tiling& pixels, const RarePathSettings& settings,
                          BlockSearch& findings);

}  // namespace glint
