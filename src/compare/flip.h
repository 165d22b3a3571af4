// FLIP, the difference that a person sees on flipping between two images: Andersson, Nilsson, Akenine-Möller,
// Oskarsson, Åström and Fairchild (2020), and for high dynamic range Andersson, Nilsson, Shirley and Akenine-Möller
// (2021). The viewer is the papers' default, 0.7 m from a 4K monitor 0.7 m wide.
#pragma once

#include <vector>

#include "image/image.h"

namespace glint {

/// Per pixel, from 0 to 1. The images are linear, of one size, and clipped to [0, 1].
std::vector<float> ldr_flip(const Image& reference, const Image& test);

/// The worst of `ldr_flip` over the exposures from the reference's brightest pixel to its median.
std::vector<float> hdr_flip(const Image& reference, const Image& test);

}  // namespace glint
