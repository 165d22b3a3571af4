#include "compile/lights/compiled_sky.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "compile/lights/daylight.h"
#include "compile/lights/histogram.h"
#include "compile/lights/mitsuba_daylight.h"
#include "compile/lights/studio.h"
#include "kernels/lights/sky_map.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

constexpr uint32_t kMostBinColumns = 1024;
/// A sky is peaked if this share of its light comes from where it is this many times brighter than its mean.
constexpr double kPeakShare = 0.01, kPeak = 30;

bool same_map(const Sky& a, const Sky& b) {
    return a.kind == b.kind && a.map == b.map && a.rows_touch_poles == b.rows_touch_poles &&
           a.sun_elevation_degrees == b.sun_elevation_degrees && a.turbidity == b.turbidity &&
           a.mitsuba_daylight == b.mitsuba_daylight;
}

/// Lossy compression leaves negative texels, and half floats overflow to infinity in the sun.
Vec3 usable_radiance(const Bitmap& map, uint32_t x, uint32_t y) {
    const Vec3 stored = map.texel(x, y).xyz();
    Vec3 radiance = max(map.type == SampleType::F32 ? stored : srgb_to_linear(stored), splat(0));
    for (int c = 0; c < 3; ++c) radiance[c] = is_finite(radiance[c]) ? radiance[c] : 65504;
    return radiance;
}

double share_of_sphere(const SkyView& map, int row) {
    const Vec2 edges = sky_row_edges(map, row);
    return (std::cos(kPi * double(edges.x)) - std::cos(kPi * double(edges.y))) / 2;
}

/// The mean over the sphere of what `measure` makes of each texel's brightness.
double mean_over(const SkyView& map, auto measure) {
    std::vector<double> rows(map.height);
    tbb::parallel_for(0, map.height, [&](int row) {
        for (const Vec3 texel : std::span(sky_texel_row(map, row), map.width))
            rows[row] += measure((double(texel.x) + texel.y + texel.z) / 3);
    });
    double sum = 0;
    for (int row = 0; row <= map.height; ++row)
        sum += share_of_sphere(map, row) * (rows[max(row - 1, 0)] + rows[min(row, map.height - 1)]) / 2;
    return sum / map.width;
}

}  // namespace

void CompiledSky::update(const Sky& sky) {
    if (!same_map(sky, sky_)) {
        make_map(sky);
        make_histograms();
    }
    sky_ = sky;
    // A daylight map has its sun at azimuth 0, and azimuth runs clockwise about +Y.
    const float azimuth = sky.kind == SkyKind::Daylight ? sky.sun_azimuth_degrees : 0;
    const Affine turned =
        rotation({0, 1, 0}, radians(sky.rotation_degrees)) * sky.orientation * rotation({0, -1, 0}, radians(azimuth));
    layout_.orientation = {normalize(turned.x), normalize(turned.y), normalize(turned.z)};
    const bool lit = sky.kind != SkyKind::None && (sky.kind != SkyKind::Map || sky.map);
    layout_.scale = lit ? max(sky.color * sky.strength, splat(0)) : splat(0);
    if (sky.kind == SkyKind::Daylight) layout_.scale *= max(sky.sky_scale, 0.0F);
}

void CompiledSky::make_map(const Sky& sky) {
    std::vector<Vec3>& texels = texels_.edit() = std::vector<Vec3>();
    const auto fill = [&](uint32_t width, uint32_t height, auto radiance) {
        layout_.width = int(width);
        layout_.height = int(height);
        texels.resize(size_t{width} * height);
        tbb::parallel_for(0U, height, [&](uint32_t y) {
            for (uint32_t x = 0; x < width; ++x) texels[size_t{y} * width + x] = radiance(x, y);
        });
    };
    const auto paint = [&](uint32_t height, auto radiance) {
        fill(2 * height, height, [&](uint32_t x, uint32_t y) {
            return radiance(sky_direction({(float(x) + 0.5F) / float(2 * height), (float(y) + 0.5F) / float(height)}));
        });
    };
    layout_.rows_touch_poles = sky.kind == SkyKind::Map && sky.rows_touch_poles;
    if (sky.kind == SkyKind::Map && sky.map) {
        fill(sky.map->width, sky.map->height, [&](uint32_t x, uint32_t y) { return usable_radiance(*sky.map, x, y); });
    } else if (sky.kind == SkyKind::Studio) {
        paint(64, studio_radiance);
    } else if (sky.kind == SkyKind::Daylight && sky.mitsuba_daylight) {
        const Atmosphere atmosphere(sky.sun_elevation_degrees, turbidity_like_mitsubas(sky.turbidity));
        const Vec3 tint = mitsuba_sky_irradiance(sky.sun_elevation_degrees, sky.turbidity) /
                          max(atmosphere.sky_irradiance(), splat(1e-6F));
        paint(128, [&](Vec3 direction) { return direction.y > 0 ? atmosphere.radiance(direction) * tint : Vec3{}; });
    } else if (sky.kind == SkyKind::Daylight) {
        const Atmosphere atmosphere(sky.sun_elevation_degrees, sky.turbidity);
        paint(128, [&](Vec3 direction) { return atmosphere.radiance(direction); });
    }
}

void CompiledSky::make_histograms() {
    std::vector<HistogramBin>& bins = bins_.edit() = std::vector<HistogramBin>();
    mean_radiance_ = 1;
    layout_.peaked = false;
    if (texels_.get().empty()) return;
    SkyView map = layout_;
    map.texels = texels_.span();
    const double mean = mean_over(map, std::identity());
    mean_radiance_ = float(mean);
    layout_.peaked = mean_over(map, [&](double light) { return light > kPeak * mean ? light : 0; }) > kPeakShare * mean;
    layout_.inverse_mean = map.inverse_mean = float(1 / std::max(mean, double{kLeastDivisor}));

    const uint32_t rows = map.height + 1;
    layout_.bin_rows = map.bin_rows = std::bit_ceil(rows);
    layout_.bin_columns = map.bin_columns = min(std::bit_floor(uint32_t(map.width)), kMostBinColumns);
    bins.resize(map.bin_rows + 1 + size_t{rows} * (map.bin_columns + 1));
    map.bins = bins_.span();
    std::vector<double> row_weights(map.bin_rows);
    tbb::parallel_for(0U, rows, [&](uint32_t row) {
        std::vector<double> weights(map.bin_columns);
        for (uint32_t bin = 0; bin < map.bin_columns; ++bin) {
            for (int column = first_sky_column(map, bin); column < first_sky_column(map, bin + 1); ++column)
                weights[bin] += sky_cell_weight(map, {int(row), column});
        }
        const double sum = fill_histogram(weights, &bins[sky_row_bins(map, row) - map.bins.data]);
        const Vec2 edges = sky_row_edges(map, int(row));
        const Vec2 sines = sky_row_sines(edges);
        row_weights[row] = sum / map.width * (edges.y - edges.x) * (sines.x + sines.y) / 2;
    });
    const double total = fill_histogram(row_weights, bins.data());
    layout_.density = total > 0 ? float(1 / (2 * sqr(kPi) * total)) : 0;
}

std::optional<Light> CompiledSky::sun() const {
    if (sky_.kind != SkyKind::Daylight) return std::nullopt;
    const Atmosphere atmosphere(sky_.sun_elevation_degrees, sky_.turbidity);
    const Vec3 irradiance = sky_.mitsuba_daylight ? mitsuba_sun_irradiance(sky_.sun_elevation_degrees, sky_.turbidity)
                                                  : atmosphere.sun_irradiance();
    return Light{.kind = LightKind::Sun,
                 .direction = -layout_.orientation.to_world(atmosphere.towards_sun()),
                 .color = irradiance * max(sky_.color * sky_.strength, splat(0)),
                 .intensity = sky_.sun_scale,
                 .diameter_degrees = 0.53F};
}

SkyView CompiledSky::view(const PlaceArray& place) const {
    SkyView view = layout_;
    view.irradiance = kPi * mean_radiance_ * average(layout_.scale);
    view.texels = texels_.place(place, "sky", MemoryCategory::Lights);
    view.bins = bins_.place(place, "sky histograms", MemoryCategory::Lights);
    return view;
}

}  // namespace glint
