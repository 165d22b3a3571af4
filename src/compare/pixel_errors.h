// Differences pixel by pixel, of the numbers that the files hold, as OpenImageIO's idiff takes them.
#pragma once

#include <optional>

#include "compare/channels.h"

namespace glint {

struct PixelLimits {
    std::optional<double> fail;          ///< A pixel fails if a channel differs by more.
    std::optional<double> fail_percent;  ///< So many of the pixels may fail.
    std::optional<double> hard_fail;     ///< None may differ by more.

    bool any() const { return fail || fail_percent || hard_fail; }
    /// The limit in force for `fail`.
    double of_pixel() const { return fail.value_or(hard_fail && !fail_percent ? *hard_fail : 1e-6); }
};

struct PixelErrors {
    double largest = 0;
    uint32_t x = 0, y = 0;
    std::string channel;
    std::vector<float> map;  ///< The largest in each pixel.
};

/// Of the channels named. If both images are of integer formats, their colours count as encoded, from 0 to 1.
PixelErrors pixel_errors(const Image& a, const Image& b, const std::vector<std::string>& channels);

/// `b` less `a` in one channel. Equal infinities, and NaN in both, give 0; NaN in one gives infinity.
std::vector<float> difference(const Image& a, const Image& b, const std::string& channel);

enum class DifferenceKind {
    Signed,
    Size,        ///< For a format without negative numbers.
    ForDisplay,  ///< Sizes that the file will hold as they are, if it is written with `ToneMap::Srgb`.
};

/// The differences times `scale`. If no colour is chosen, the first channels are shown in its place.
Image difference_image(const Image& a, const Image& b, const ChosenChannels& chosen, float scale, DifferenceKind kind);

}  // namespace glint
