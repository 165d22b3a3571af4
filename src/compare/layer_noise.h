// Only the picture's variance is stored, but what a layer holds limits how noisy it can be.
#pragma once

#include "compare/channels.h"
#include "compare/noise_test.h"

namespace glint {

/// None if nothing is known of the layer's noise. Both images have variance, and finite values.
std::vector<NoisyChannel> noisy_channels(const Image& a, const Image& b, const Layer& layer);

}  // namespace glint
