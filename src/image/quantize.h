#pragma once

#include "image/image.h"

namespace glint {

/// The picture as it is displayed, in integers. With `alpha`, the colour is no longer premultiplied, as PNG requires.
Bitmap tone_mapped(const Image& image, const ImageEncoding& encoding, SampleType type, const ImageChannel* alpha);

}  // namespace glint
