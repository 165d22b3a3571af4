#pragma once

#include "compare/comparison.h"

namespace glint {

/// From black at 0 through purple, and red at one half, to pale yellow at 1. sRGB-encoded.
Vec3 heat_color(float heat);

/// The comparison's heat in those colours, as a linear image to be written with `ToneMap::Srgb`.
Image heat_map(const Comparison& comparison);

}  // namespace glint
