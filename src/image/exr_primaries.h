#pragma once

#include <ImfHeader.h>

#include "image/bitmap.h"

namespace glint::exr {

struct Conversion {
    ColorMatrix forward, back;
};

/// From the primaries that a header states. Empty if they are Rec. 709 already, or absent, or span no colour space.
std::optional<Conversion> to_rec709(const Imf::Header& header);

}  // namespace glint::exr
