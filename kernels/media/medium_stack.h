#pragma once

#include "kernels/geometry/ray.h"
#include "kernels/materials/material_data.h"

namespace glint {

/// The solids and volumes that a ray is in.
struct alignas(16) Nesting {
    static constexpr int kDepth = 4;
    static constexpr uint32_t kSubsurface = kNone - 1;

    uint32_t entered[kDepth];  ///< Materials or kSubsurface, the latest first; then kNone.

    GLINT_HD bool empty() const { return entered[0] == kNone; }
    GLINT_HD bool walking() const { return entered[0] == kSubsurface; }
};

GLINT_HD Nesting outside_everything() { return {{kNone, kNone, kNone, kNone}}; }

/// It counts only if its ray `carries_media`.
struct alignas(16) MediumStack {
    Nesting nesting;
    MediumData current;
    float travelled;  ///< From the last scattering to the ray's origin, across invisible boundaries and thin walls.
};

/// The flag spares most rays from touching their MediumStack.
GLINT_HD bool carries_media(const Ray& ray) { return ray.seed & kRayCarriesMedia; }

GLINT_HD uint32_t ray_seed(uint32_t random_bits, bool with_media, bool sees_open_shells = false) {
    return (random_bits & ~kRayFlags) | (with_media ? kRayCarriesMedia : 0U) |
           (sees_open_shells ? kRaySeesOpenShells : 0U);
}

/// What a ray's stored stack holds, or an empty one if it carries none.
GLINT_HD MediumStack media_of(const Ray& ray, const MediumStack& stored) {
    return carries_media(ray) ? stored : MediumStack{outside_everything()};
}

/// Hands a stack to a ray, if there is anything in it.
GLINT_HD void attach_media(const MediumStack& stack, Ray& ray, MediumStack& stored) {
    ray.seed = ray_seed(ray.seed, !stack.nesting.empty() || stack.travelled > 0, ray.seed & kRaySeesOpenShells);
    if (carries_media(ray)) stored = stack;
}

}  // namespace glint
