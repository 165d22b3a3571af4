// A light meter: what exposure suits a picture.
#pragma once

#include <span>
#include <vector>

#include "image/image.h"

namespace glint {

struct Reading {
    float luminance = 0;
    float reflectance = 0.3F;  ///< How light the surface should look. Without it, coal and snow are metered alike.
    float weight = 1;
    bool glows = false;  ///< Most of its light is its own.
};

/// One for each of some thousands of pixels, weighted by alpha.
std::vector<Reading> take_readings(const Image& image);

/// In hundredths of a stop. It is 0 for a black picture.
float metered_exposure(std::span<const Reading> readings);

/// The share of all the weight that passes the test.
float share(std::span<const Reading> readings, bool (*test)(const Reading&));

}  // namespace glint
