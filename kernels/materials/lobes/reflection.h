#pragma once

#include "kernels/materials/lobe.h"
#include "kernels/materials/microfacet.h"

namespace glint {

/// Microfacets that only reflect. `Fresnel` maps a cosine to a colour.
template <class Fresnel>
struct Reflection {
    MicrofacetDistribution facets;
    Fresnel fresnel;

    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const {
        if (facets.smooth() || wi.z <= 0) return {};
        Vec3 h = unit(wo + wi);
        const float pdf = quotient(facets.density(h), 4 * facets.projected_area(wo));
        return {fresnel(dot(wo, h)) * (pdf * facets.unmasked(wi)), pdf};
    }

    GLINT_HD LobeValue singular(Vec3 wo, Vec3 wi) const {
        return facets.smooth() && is_mirrored(wo, wi) ? LobeValue{fresnel(wo.z), 1} : LobeValue{};
    }

    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const {
        Vec3 wi = reflect(wo, facets.sample_visible(wo, {u.x, u.y}));
        if (facets.smooth()) return delta(wi, fresnel(wo.z));
        return wi.z > 0 ? non_delta(wi) : absorbed();
    }
};

}  // namespace glint
