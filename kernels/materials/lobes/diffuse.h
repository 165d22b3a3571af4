#pragma once

#include "kernels/materials/lobe.h"
#include "kernels/math/elementary.h"
#include "kernels/sampling/warp.h"

namespace glint {

struct Lambert {
    Vec3 albedo;

    GLINT_HD LobeValue eval(Vec3 /*wo*/, Vec3 wi) const {
        const float pdf = max(wi.z, 0.0F) * kInvPi;
        return {albedo * pdf, pdf};
    }
    GLINT_HD LobeSample sample(Vec3 /*wo*/, Vec3 u) const { return non_delta(sample_cosine_hemisphere({u.x, u.y})); }
};

/// Portsmouth, Kutz and Hill 2024, "EON: a practical energy-preserving rough diffuse BRDF".
struct RoughDiffuse {
    Vec3 albedo;
    float roughness;

    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const {
        if (roughness == 0 || wi.z <= 0) return Lambert{albedo}.eval(wo, wi);
        const float a = reciprocal(1 + (0.5F - 2 / (3 * kPi)) * roughness);
        const float s = wo.x * wi.x + wo.y * wi.y;
        const float single = a * (1 + roughness * (s > 0 ? quotient(s, max(wo.z, wi.z)) : s));
        const float mean_loss = max(1 - a * (1 + (2.0F / 3 - 28 / (15 * kPi)) * roughness), 1e-7F);
        Vec3 multiple_albedo = quotient(albedo * albedo * (1 - mean_loss), splat(1) - albedo * mean_loss);
        const float multiple = quotient(loss(wo.z, a) * loss(wi.z, a), mean_loss);
        const float pdf = wi.z * kInvPi;
        return {(albedo * single + multiple_albedo * multiple) * pdf, pdf};
    }
    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const { return Lambert{albedo}.sample(wo, u); }

private:
    /// What single scattering fails to reflect.
    GLINT_HD float loss(float cosine, float a) const {
        const float sine = safe_root(1 - sqr(cosine));
        const float g = sine * (arc_tangent(sine, cosine) - sine * cosine) +
                        (2.0F / 3) * (quotient(sine * cosine * (1 + sine + sqr(sine)), 1 + sine) - sine);
        return max(1 - a * (1 + roughness * g * kInvPi), 0.0F);
    }
};

struct DiffuseTransmission {
    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const { return Lambert{splat(1)}.eval(wo, -wi); }
    GLINT_HD LobeSample sample(Vec3 /*wo*/, Vec3 u) const { return non_delta(-sample_cosine_hemisphere({u.x, u.y})); }
};

/// The way into a subsurface medium. The way out is DiffuseTransmission.
struct SubsurfaceEntry {
    GLINT_HD LobeValue eval(Vec3 /*wo*/, Vec3 /*wi*/) const { return {}; }
    GLINT_HD LobeValue walk(Vec3 wo, Vec3 wi) const { return {DiffuseTransmission{}.eval(wo, wi).value, 1}; }
    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const {
        return {Scattering::Subsurface, DiffuseTransmission{}.sample(wo, u).wi, splat(1)};
    }
};

}  // namespace glint
