#pragma once

#include "import/precise_affine.h"

namespace glint {

/// An affine map as people edit it: shear, then scale, then turns about X, Y and Z, then the position.
struct Pose {
    Vec3d position, degrees, scale{1, 1, 1};
    Vec3d shear;  ///< Of y along x, z along x and z along y. Kept so that an edit does not lose it.

    bool operator==(const Pose&) const = default;
};

/// Of the many angles and signs of scale that give the map, those nearest to the ones of `like`.
Pose decompose(const AffineD& map, const Pose& like = {});
AffineD compose(const Pose& pose);

/// Counter-clockwise, about a unit axis through the origin.
AffineD turn_about(const Vec3d& axis, double degrees);
/// Does about this point what the map does about the origin.
inline AffineD centred_on(const Vec3d& point, const AffineD& map) {
    return {map.x, map.y, map.z, point - map.vector(point) + map.origin};
}

/// Without the last digits, which arithmetic has left.
Vec3d tidy(const Vec3d& value);

}  // namespace glint
