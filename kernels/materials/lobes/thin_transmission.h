#pragma once

#include "kernels/materials/lobes/reflection.h"

namespace glint {

/// Light through both faces of a sheet: a white reflection, mirrored to the far side.
struct ThinTransmission {
    MicrofacetDistribution facets;

    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const { return Reflection<White>{facets}.eval(wo, {wi.x, wi.y, -wi.z}); }

    GLINT_HD LobeValue singular(Vec3 /*wo*/, Vec3 wi) const {
        return facets.smooth() && wi.z < 0 ? LobeValue{splat(1), 1} : LobeValue{};
    }

    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const {
        LobeSample result = Reflection<White>{facets}.sample(wo, u);
        result.wi.z = -result.wi.z;
        return result;
    }

private:
    struct White {
        GLINT_HD Vec3 operator()(float /*cosine*/) const { return splat(1); }
    };
};

}  // namespace glint
