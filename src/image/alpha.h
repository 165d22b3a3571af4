// Whether a picture's alpha is written to a PNG. The frames of a sequence must agree, so their pixels cannot decide.
#pragma once

#include "image/image.h"

namespace glint {

/// An EXR with this attribute is a texture whose colour has not been multiplied by its alpha.
inline constexpr const char* kStraightAlpha = "glint/straightAlpha";

/// Says so in an attribute, which stays with the image through partial renders.
void mark_background(Image& image, bool transparent);

/// The alpha channel if the background is marked as transparent or, with no mark, if any pixel is. Otherwise null.
const ImageChannel* shown_alpha(const Image& image);

}  // namespace glint
