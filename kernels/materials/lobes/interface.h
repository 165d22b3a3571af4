#pragma once

#include "kernels/materials/fresnel.h"
#include "kernels/materials/lobe.h"
#include "kernels/materials/microfacet.h"

namespace glint {

/// Microfacets that reflect and refract (Walter et al. 2007). `Fresnel` maps a cosine to a FresnelSplit.
/// Refracted radiance is divided by eta squared, as its beam widens.
template <class Fresnel>
struct Interface {
    MicrofacetDistribution facets;
    Fresnel fresnel;
    float eta;

    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const {
        const bool reflected = wi.z > 0;
        if (facets.smooth() || wi.z == 0 || (!reflected && passes_straight())) return {};
        Vec3 sum = reflected ? wo + wi : wo + wi * eta;
        Vec3 h = unit(sum.z < 0 ? -sum : sum);
        const float cos_out = dot(wo, h);
        const float cos_in = dot(wi, h);
        if (!(cos_out > 0 && cos_in * wi.z > 0)) return {};
        FresnelSplit split = fresnel(cos_out);
        const float normals_per_direction =
            quotient(reflected ? 0.25F : -cos_in * sqr(eta), reflected ? cos_out : length_squared(sum));
        const float pdf = facets.visible_pdf(wo, h) * normals_per_direction;
        const float share = reflection_probability(split);
        return {(reflected ? split.reflected : quotient(split.transmitted, sqr(eta))) * (pdf * facets.unmasked(wi)),
                pdf * (reflected ? share : 1 - share)};
    }

    GLINT_HD LobeValue singular(Vec3 wo, Vec3 wi) const {
        FresnelSplit split = fresnel(wo.z);
        const float share = reflection_probability(split);
        if (wi.z > 0) return facets.smooth() && is_mirrored(wo, wi) ? LobeValue{split.reflected, share} : LobeValue{};
        if (passes_straight()) return {split.transmitted * (facets.smooth() ? 1 : facets.unmasked(wo)), 1 - share};
        return facets.smooth() ? LobeValue{split.transmitted * quotient(-wi.z, wo.z), 1 - share} : LobeValue{};
    }

    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const {
        Vec3 h = facets.sample_visible(wo, {u.x, u.y});
        FresnelSplit split = fresnel(dot(wo, h));
        const float share = reflection_probability(split);
        if (u.z < share) {
            Vec3 wi = reflect(wo, h);
            if (facets.smooth()) return delta(wi, quotient(split.reflected, share));
            return wi.z > 0 ? non_delta(wi) : absorbed();
        }
        if (passes_straight())
            return delta(-wo, split.transmitted * quotient(facets.smooth() ? 1 : facets.unmasked(wo), 1 - share));
        Vec3 wi = refract(wo, h, eta);
        if (facets.smooth()) return delta(wi, quotient(split.transmitted, sqr(eta) * (1 - share)));
        return wi.z < 0 ? non_delta(wi) : absorbed();
    }

private:
    /// Between equal indices even a rough interface bends nothing.
    GLINT_HD bool passes_straight() const { return fabsf(eta - 1) < 1e-3F; }

    static GLINT_HD float reflection_probability(const FresnelSplit& split) {
        const float transmitted = average(split.transmitted);
        return transmitted > 0 ? min(quotient(average(split.reflected), average(split.reflected) + transmitted), 1.0F)
                               : 1;
    }
};

}  // namespace glint
