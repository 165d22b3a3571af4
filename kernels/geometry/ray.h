#pragma once

#include "kernels/math/vector.h"

namespace glint {

/// The bits of a ray's seed that are not random.
enum RayFlag : uint32_t {
    kRayCarriesMedia = 1,
    kRaySeesOpenShells = 2,  ///< It comes from the camera, at most by way of mirrors and smooth glass.
    kRayFlags = 3,
};

/// Covers 0 < t < t_max: origins are already offset from their surface. The direction has unit length.
struct alignas(16) Ray {
    Vec3 origin;
    float t_max;
    Vec3 direction;
    uint32_t seed;  ///< Decides which partly opaque surfaces this ray passes. Holds RayFlags.

    GLINT_HD Vec3 at(float t) const { return origin + direction * t; }
};

struct Hit {
    float t;
    /// Triangle: the weights of its second and third vertex. Sphere: the object-space point, `to_octahedral`.
    /// Disk: the object-space x and y.
    Vec2 uv;
    uint32_t primitive;  ///< The triangle, counted within its mesh; 0 for a sphere or disk.
    uint32_t object;     ///< Index into `GeometryView::objects`, or kNone.

    GLINT_HD bool found() const { return object != kNone; }
};

GLINT_HD Hit no_hit(const Ray& ray) { return {ray.t_max, {0, 0}, 0, kNone}; }

/// A place where a ray's line meets a surface, with `uv` as in Hit. It counts only if t > 0.
struct Crossing {
    float t;
    Vec2 uv;
};

GLINT_HD Crossing no_crossing() { return {-1, {0, 0}}; }

}  // namespace glint
