// Maps from the unit square that keep its stratification. Directions are about +Z.
#pragma once

#include "kernels/math/approximate.h"
#include "kernels/math/circle.h"

namespace glint {

inline constexpr float kUniformSpherePdf = kInvPi / 4;

/// Shirley and Chiu's concentric map.
GLINT_HD Vec2 sample_disk(Vec2 u) {
    const float a = 2 * u.x - 1;
    const float b = 2 * u.y - 1;
    const bool wide = fabsf(a) > fabsf(b);
    const float radius = wide ? a : b;
    const float across = wide ? b : a;
    Vec2 arc = unit_arc(quotient((kPi / 4) * across, radius + 1e-30F)) * radius;
    return {wide ? arc.x : arc.y, wide ? arc.y : arc.x};
}

GLINT_HD Vec3 sample_cosine_hemisphere(Vec2 u) {
    Vec2 p = sample_disk(u);
    return {p.x, p.y, root(max(1 - dot(p, p), 1e-8F))};
}

/// A cap is measured by its versine, 1 - cos(half angle), which stays precise for tiny caps.
GLINT_HD Vec3 sample_cap(Vec2 u, float versine) {
    Vec2 p = sample_disk(u);
    const float drop = versine * dot(p, p);
    Vec2 across = p * safe_root(versine * (2 - drop));
    return {across.x, across.y, 1 - drop};
}

GLINT_HD float cap_pdf(float versine) { return quotient(kInvPi, 2 * versine); }
GLINT_HD Vec3 sample_sphere(Vec2 u) { return sample_cap(u, 2); }

/// The weights of a triangle's second and third vertex (Heitz 2019, "A low-distortion map between triangle and
/// square").
GLINT_HD Vec2 sample_triangle(Vec2 u) {
    const float half = 0.5F * min(u.x, u.y);
    return {u.x - half, u.y - half};
}

/// On [0, 1], by a density that runs straight from `first` to `last`.
GLINT_HD float sample_linear(float u, float first, float last) {
    const float start = quotient(first, max(first + last, kLeastDivisor));
    return min(quotient(u, max(start + root(mix(sqr(start), sqr(1 - start), u)), kLeastDivisor)), 1.0F);
}

/// On [-1, 1].
GLINT_HD float sample_tent(float u) { return u < 0.5F ? sqrtf(2 * u) - 1 : 1 - sqrtf(2 - 2 * u); }

/// The balance heuristic's weight for the strategy with density `chosen`.
GLINT_HD float mis_weight(float chosen, float other) { return reciprocal(1 + quotient(other, chosen)); }

}  // namespace glint
