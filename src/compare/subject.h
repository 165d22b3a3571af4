// Which pixels show the object. A backdrop has little noise, and would flatter the smallest change that can be seen.
#pragma once

#include <span>
#include <vector>

#include "compare/tiling.h"

namespace glint {

struct Image;

struct Subject {
    std::vector<bool> pixels;  ///< Empty for all of them.

    bool has(size_t pixel) const { return pixels.empty() || pixels[pixel]; }
    double share() const;
};

/// Where the depth or else the alpha says that there is a surface. Without either, all but the quiet area that reaches
/// in from the border. `variance` is of the image's green.
Subject find_subject(const Image& image, std::span<const float> variance);

}  // namespace glint
