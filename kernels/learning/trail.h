// What a training path leaves behind. Colours are reduced to their average.
#pragma once

#include "kernels/math/vector.h"

namespace glint {

struct TrailVertex {
    Vec3 position, normal;
    Vec3 direction;  ///< Of the next ray.
    float arriving;  ///< The throughput.
    float leaving;   ///< The same after roulette, had the BSDF alone drawn the direction; 0 if the path ended.
    float bsdf_pdf;  ///< Of the direction; 0 for a mirror's.
    uint32_t guidable;
    uint32_t light_zone;  ///< Counted through all groups; kNone if no light was sampled.
    float expected;       ///< What the light's sample would bring if it gave all that its group promised.
    float offered;        ///< What it brings if nothing is in the way.
    float direct;         ///< What it did bring.
    float found;          ///< The light that the next ray found, and for the last vertex all later light.
    /// What learning changed here. The first two are the plain tracer's chance over this path's, of going on and of
    /// choosing this zone. The last is the chance that a film's path would have traced the shadow ray.
    float plain_survival, plain_choice, shadow_chance;
};

struct Trail {
    static constexpr uint32_t kMostVertices = 12;

    uint32_t count;  ///< Those that were left out included.
    float pixel_worth;
    TrailVertex vertices[kMostVertices];

    GLINT_HD uint32_t kept() const { return min(count, +kMostVertices); }

    /// Null if it was left out.
    GLINT_HD TrailVertex* last() { return count - 1 < kMostVertices ? vertices + count - 1 : nullptr; }

    GLINT_HD void add_found(float light) {
        if (count > 0) vertices[kept() - 1].found += light;
    }

    GLINT_HD void add_direct(float light) {
        if (last() == nullptr) return add_found(light);
        last()->direct += light;
    }
};

}  // namespace glint
