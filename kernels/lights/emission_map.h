// Where a textured triangle glows: a histogram over the square that `sample_triangle` takes to it.
#pragma once

#include "kernels/lights/light_choice.h"
#include "kernels/sampling/warp.h"

namespace glint {

/// A map's histogram of rows comes first, then one along each row.
GLINT_HD size_t emission_row(const EmissionMap& map, uint32_t row) {
    return map.first_bin + size_t{row + 1} * (map.side + 1);
}

/// Moves the place to where the triangle is bright, and takes that into the probability.
GLINT_HD LightChoice sample_emission_map(const LightView& lights, const Emitter& triangle, const LightChoice& choice) {
    const EmissionMap map = lights.emission_maps[triangle.varies - Emitter::kFirstMap];
    const HistogramSample y = sample_histogram(lights.emission_bins.data + map.first_bin, map.side, choice.place.x);
    const HistogramSample x =
        sample_histogram(lights.emission_bins.data + emission_row(map, y.bin), map.side, choice.place.y);
    const auto side = float(map.side);
    Vec2 place{(float(x.bin) + x.offset) / side, (float(y.bin) + y.offset) / side};
    return {choice.probability * x.probability * y.probability * sqr(side),
            triangle.flipped ? Vec2{place.y, place.x} : place};
}

/// Of a point as in Hit, over that of sampling by area.
GLINT_HD float emission_map_density(const LightView& lights, const Emitter& triangle, Vec2 uv) {
    if (triangle.varies < Emitter::kFirstMap) return 1;
    const EmissionMap map = lights.emission_maps[triangle.varies - Emitter::kFirstMap];
    const auto side = float(map.side);
    const auto bin = [&](float weight) { return uint32_t(clamp(weight + min(uv.x, uv.y), 0.0F, kBelowOne) * side); };
    return bin_probability(lights.emission_bins.data + map.first_bin, bin(uv.y)) *
           bin_probability(lights.emission_bins.data + emission_row(map, bin(uv.y)), bin(uv.x)) * sqr(side);
}

}  // namespace glint
