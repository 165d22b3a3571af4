// Drawing directions from a cell's guide. Each lobe is aimed anew from the vertex, which makes up for parallax (Ruppert
// et al. 2020, "Robust fitting of parallax-aware mixtures for path guiding").
//
// A lobe's density falls as (1 + (k t)^2)^-3/2, where t = 1 - cos of the angle to its axis. That needs no exponential,
// is flat on top like a patch of light, and has a tail that forgives a lobe which is too sharp or a little off.
#pragma once

#include "kernels/learning/cache.h"
#include "kernels/sampling/warp.h"

namespace glint {

struct AimedLobe {
    Vec3 axis;
    float sharpness;
    float peak;  ///< The density along the axis, times the lobe's weight.
};

GLINT_HD AimedLobe aimed_from(Vec3 position, const GuideLobe& lobe, Vec3 pivot) {
    // Its length is the light's distance from here, over that from the pivot.
    Vec3 towards = lobe.axis + (pivot - position) * lobe.inverse_distance;
    const float length2 = quick_dot(towards, towards);
    const bool usable = min(length2 - 1e-6F, 1e12F - length2) > 0;
    const float sharpness = lobe.sharpness * (usable ? min(length2, 4.0F) : 0);
    return {usable ? towards * inverse_root(length2) : lobe.axis, sharpness,
            lobe.weight * kUniformSpherePdf * root(1 + 4 * sqr(sharpness))};
}

GLINT_HD float lobe_pdf(const AimedLobe& lobe, Vec3 direction) {
    Vec3 chord = direction - lobe.axis;
    const float fall = inverse_root(1 + sqr(0.5F * lobe.sharpness * quick_dot(chord, chord)));
    return lobe.peak * fall * sqr(fall);
}

/// A guide as one vertex sees it.
struct AimedGuide {
    AimedLobe lobes[Guide::kLobes];
    float weights[Guide::kLobes];

    GLINT_HD float pdf(Vec3 direction) const {
        float sum = 0;
        GLINT_UNROLL
        for (const AimedLobe& lobe : lobes) sum += lobe_pdf(lobe, direction);
        return sum;
    }

    /// `u.z` chooses the lobe.
    GLINT_HD Vec3 sample(Vec3 u) const {
        AimedLobe chosen = lobes[0];
        float before = 0;
        GLINT_UNROLL
        for (uint32_t i = 1; i < Guide::kLobes; ++i) {
            before += weights[i - 1];
            const float reached = u.z >= before ? 1 : 0;
            chosen = {lobes[i].axis * reached + chosen.axis * (1 - reached),
                      lobes[i].sharpness * reached + chosen.sharpness * (1 - reached)};
        }
        Vec2 disk = sample_disk({u.x, u.y});
        const float within = min(dot(disk, disk), 1.0F);
        const float stretch = 2 * inverse_root(1 + 4 * sqr(chosen.sharpness) * ((1 - within) * (1 + within)));
        const float drop = within * stretch;
        Vec2 across = disk * safe_root(stretch * (2 - drop));
        return frame_around(chosen.axis).to_world({across.x, across.y, 1 - drop});
    }
};

GLINT_HD AimedGuide aim_guide(const Guide& guide, Vec3 position) {
    AimedGuide aimed;
    GLINT_UNROLL
    for (uint32_t i = 0; i < Guide::kLobes; ++i) {
        aimed.lobes[i] = aimed_from(position, guide.lobes[i], guide.pivot);
        aimed.weights[i] = guide.lobes[i].weight;
    }
    return aimed;
}

}  // namespace glint
