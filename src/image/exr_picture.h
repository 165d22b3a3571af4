// Which of an EXR file's parts and channels are its picture.
#pragma once

#include <ImfHeader.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace glint::exr {

struct Source {
    int part = 0;
    std::string name;
    bool is_half = false;
};

struct Picture {
    std::string layer;           ///< What the channels' names have before their last dot.
    std::vector<Source> colors;  ///< One grey or luminance; red and green; or red, green and blue.
    std::optional<Source> alpha;
    bool has_chroma = false;  ///< RY and BY go with the luminance.
    bool is_plain = false;    ///< Release 0.1.0 chose the same channels.

    int part() const { return colors[0].part; }
    bool is_grey() const { return colors.size() == 1 && !has_chroma; }
};

/// Throws an InputError if there is none, or if several have the same claim.
Picture find_picture(std::span<const Imf::Header> headers);

/// For a reader of all layers, to which it matters little which is shown: the first of those with the best claim.
Picture any_picture(std::span<const Imf::Header> headers);

}  // namespace glint::exr
