#pragma once

#include "kernels/geometry/surface.h"

namespace glint {

/// Whether an edge of either goes through the other, with both its ends more than `margin` from that one's plane.
bool triangles_cross(const Corners<Vec3>& a, const Corners<Vec3>& b, double margin);

/// The least height of `a` above a point of `b` that is not above `ceiling`. Infinite if, seen from above, they at most
/// touch.
double height_above(const Corners<Vec3>& a, const Corners<Vec3>& b, double ceiling);

}  // namespace glint
