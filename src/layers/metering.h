// A light meter: what exposure suits a picture, and whether it is too dark or too bright to show anything.
#pragma once

#include <span>
#include <vector>

#include "image/image.h"

namespace glint {

struct Reading {
    float luminance = 0;
    float reflectance = 0.3F;  ///< How light the surface should look. Without it, coal and snow are metered alike.
    float weight = 1;
};

/// One for each of some thousands of pixels, weighted by alpha.
std::vector<Reading> take_readings(const Image& image);

/// In hundredths of a stop. It is 0 for a black picture.
float metered_exposure(std::span<const Reading> readings);

/// The share, by weight, that gets under an eighth of the light that the studio would give it.
float dark_share(std::span<const Reading> readings);

/// Whether over a third is white, or nearly so, under that tone map.
bool is_blown_out(std::span<const Reading> readings, const Display& display);

}  // namespace glint
