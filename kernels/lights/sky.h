// Reading and sampling the sky, for a set of paths.
#pragma once

#include "kernels/exec/executor.h"
#include "kernels/lights/sky_map.h"

namespace glint {

/// A sky of one colour is sampled by the cosine to the receiver's normal, or evenly if it has none.
GLINT_HD SkySample eval_even_sky(const SkyView& sky, Vec3 normal, Vec3 direction) {
    return {direction, sky.scale,
            length_squared(normal) == 0 ? kUniformSpherePdf : max(dot(normal, direction), 0.0F) * kInvPi};
}

GLINT_HD SkySample sample_even_sky(const SkyView& sky, Vec3 normal, Vec2 u) {
    Vec3 direction =
        length_squared(normal) == 0 ? sample_sphere(u) : frame_around(normal).to_world(sample_cosine_hemisphere(u));
    return eval_even_sky(sky, normal, direction);
}

// A map and its histograms are larger than a CPU's nearer caches, so all paths ask for their part before any waits.

template <class Paths>
GLINT_HD Each<Paths, CellCorners<Vec3>> read_sky_map(Paths paths, const SkyView& sky,
                                                     const Each<Paths, SkyPoint>& point) {
    hint(
        paths,
        [](const SkyView& map, const SkyPoint& at) {
            const int right = next_sky_column(map, at.cell.column);
            for (int above = 0; above < 2; ++above) {
                const Vec3* row = sky_texel_row(map, at.cell.row - above);
                prefetch(row + at.cell.column);
                prefetch(&row[right].z);
            }
        },
        sky, point);
    return fetch<sky_texels>(paths, sky, point);
}

/// With the density of `sample_sky`.
template <class Paths>
GLINT_HD Each<Paths, SkySample> eval_sky(Paths paths, const SkyView& sky, const Each<Paths, Receiver>& receiver,
                                         const Each<Paths, Vec3>& direction) {
    if (sky.texels.empty()) {
        return compute(
            paths,
            [](const SkyView& even, const Receiver& lit, Vec3 along) { return eval_even_sky(even, lit.normal, along); },
            sky, receiver, direction);
    }
    const auto point = compute(
        paths,
        [](const SkyView& map, Vec3 along) {
            return sky_point_at(map, sky_coordinates(map.orientation.to_local(along)));
        },
        sky, direction);
    return compute<eval_in_sky_cell>(paths, sky, point, read_sky_map(paths, sky, point), direction);
}

template <class Paths>
GLINT_HD Each<Paths, SkySample> sample_sky(Paths paths, const SkyView& sky, const Each<Paths, Receiver>& receiver,
                                           const Each<Paths, Vec2>& u) {
    if (sky.texels.empty()) {
        return compute(
            paths,
            [](const SkyView& even, const Receiver& lit, Vec2 place) {
                return sample_even_sky(even, lit.normal, place);
            },
            sky, receiver, u);
    }
    const auto row = fetch<sample_sky_row>(paths, sky, u);
    hint(
        paths,
        [](const SkyView& map, const HistogramSample& in, Vec2 place) {
            prefetch(sky_row_bins(map, in.bin) + int(place.x * float(map.bin_columns)));
        },
        sky, row, u);
    hint(
        paths,
        [](const SkyView& map, const HistogramSample& in, Vec2 place) {
            const HistogramBin* bins = sky_row_bins(map, in.bin);
            prefetch(bins + bins[int(place.x * float(map.bin_columns))].guide);
        },
        sky, row, u);
    const auto chosen = fetch<sample_sky_cell>(paths, sky, row, u);
    return compute<sample_in_sky_cell>(paths, sky, chosen, read_sky_map(paths, sky, chosen));
}

GLINT_HD Vec3 sky_radiance(const SkyView& sky, Vec3 direction) {
    return eval_sky(OnePath{}, sky, {}, direction).radiance;
}

}  // namespace glint
