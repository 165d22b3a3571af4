// Arithmetic for lights and lobes, where a few roundings do no harm. A division or root takes a GPU one or two
// instructions instead of about ten; it is off by a few units in the last place, and may take subnormal numbers for 0.
// A CPU's are exact. Geometry must not use these, since its error bounds count roundings.
#pragma once

#include "kernels/math/vector.h"

namespace glint {

/// Safely above what a GPU takes for 0.
inline constexpr float kLeastDivisor = 1e-35F;

GLINT_HD float reciprocal(float x) {
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(__SPIRV__)
    return glint_rough_quotient(1, x);
#else
    return 1 / x;
#endif
}

GLINT_HD float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
    return a * reciprocal(b);
#elif defined(__SPIRV__)
    return glint_rough_quotient(a, b);
#else
    return a / b;
#endif
}

GLINT_HD float root(float x) {
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(__SPIRV__)
    return __spirv_ocl_sqrt(x);
#else
    return sqrtf(x);
#endif
}

GLINT_HD float inverse_root(float x) {
#ifdef __CUDA_ARCH__
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return reciprocal(root(x));
#endif
}

/// a * b + c, which a GPU rounds once.
GLINT_HD float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

GLINT_HD float quick_dot(Vec3 a, Vec3 b) { return multiply_add(a.z, b.z, multiply_add(a.y, b.y, a.x * b.x)); }
GLINT_HD float safe_root(float x) { return root(max(x, 0.0F)); }
GLINT_HD Vec3 quotient(Vec3 a, float b) { return a * reciprocal(b); }
GLINT_HD Vec3 quotient(Vec3 a, Vec3 b) { return {quotient(a.x, b.x), quotient(a.y, b.y), quotient(a.z, b.z)}; }
GLINT_HD Vec3 unit(Vec3 a) { return a * inverse_root(quick_dot(a, a)); }

/// For a vector that is of about unit length unless it has cancelled.
GLINT_HD Vec3 unit_or(Vec3 a, Vec3 fallback) {
    const float squared = dot(a, a);
    return squared > 1e-30F && squared < 1e30F ? a * inverse_root(squared) : fallback;
}

}  // namespace glint
