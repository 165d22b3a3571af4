#pragma once

#include "kernels/math/portable.h"

namespace glint {

inline constexpr float kPi = 3.14159265358979323846F;
inline constexpr float kInvPi = 0.31830988618379067154F;
inline constexpr float kInfinity = __builtin_huge_valf();
inline constexpr float kBelowOne = 0x1.fffffep-1F;
/// The largest relative error of one rounded float operation.
inline constexpr float kRoundoff = 0x1p-24F;

/// `min` and `max` give `b` if `a` is NaN, on both devices.
GLINT_HD float min(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

GLINT_HD float max(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

GLINT_HD int min(int a, int b) { return a < b ? a : b; }
GLINT_HD int max(int a, int b) { return a > b ? a : b; }
GLINT_HD uint32_t min(uint32_t a, uint32_t b) { return a < b ? a : b; }
GLINT_HD uint32_t max(uint32_t a, uint32_t b) { return a > b ? a : b; }
GLINT_HD float clamp(float x, float low, float high) { return min(max(x, low), high); }
GLINT_HD int clamp(int x, int low, int high) { return min(max(x, low), high); }
GLINT_HD float saturate(float x) { return clamp(x, 0.0F, 1.0F); }
GLINT_HD float sqr(float x) { return x * x; }
GLINT_HD float pow5(float x) { return sqr(sqr(x)) * x; }
GLINT_HD float mix(float a, float b, float t) { return a + (b - a) * t; }
GLINT_HD float safe_sqrt(float x) { return sqrtf(max(x, 0.0F)); }
GLINT_HD float safe_acos(float x) { return acosf(clamp(x, -1.0F, 1.0F)); }
GLINT_HD float radians(float degrees) { return degrees * (kPi / 180); }
GLINT_HD float degrees(float radians) { return radians * (180 / kPi); }
GLINT_HD bool is_finite(float x) { return fabsf(x) < kInfinity; }

/// Selects without indexing, which would put an array in a GPU's local memory.
GLINT_HD float one_of(uint32_t i, float a, float b, float c, float d) {
    return i & 2 ? (i & 1 ? d : c) : (i & 1 ? b : a);
}

}  // namespace glint
