// A light path adds to several pixels, whose noise is then not independent.
#pragma once

#include "image/image.h"

namespace glint {

/// How many times the variance of a sum of pixels may exceed the sum of their variances. 1 unless the header says more.
double tied_pixels(const Image& image);

/// Never lowers the figure.
void mark_tied_pixels(Image& image, double ties);

}  // namespace glint
