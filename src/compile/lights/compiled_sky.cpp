#include "compile/lights/compiled_sky.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "compile/lights/daylight.h"
#include "compile/lights/mitsuba_daylight.h"
#include "compile/lights/studio.h"
#include "kernels/lights/sky.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

constexpr uint32_t kMostBinRows = 512;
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

/// The mean of the filtered map over a bin, from points half a texel apart so that no texel's light is missed.
double bin_radiance(const SkyView& sky, uint32_t column, uint32_t row) {
    const int across = (2 * sky.width + int(sky.bin_columns) - 1) / int(sky.bin_columns);
    const int down = (2 * sky.height + int(sky.bin_rows) - 1) / int(sky.bin_rows);
    double sum = 0;
    for (int y = 0; y < down; ++y) {
        for (int x = 0; x < across; ++x) {
            const Vec2 uv{(float(column) + (float(x) + 0.5F) / float(across)) / float(sky.bin_columns),
                          (float(row) + (float(y) + 0.5F) / float(down)) / float(sky.bin_rows)};
            sum += average(sky_map_radiance(sky, sky_footprint(sky, uv)));
        }
    }
    return sum / (across * down);
}

}  // namespace

void append_histogram(std::span<const double> weights, std::vector<HistogramBin>& bins) {
    const size_t first = bins.size();
    const auto count = uint32_t(weights.size());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (const double weight : weights) {
        bins.push_back({float(sum), 0});
        sum += total > 0 ? weight / total : 1.0 / count;
    }
    bins.push_back({1, 0});
    for (uint32_t guide = 0, bin = 0; guide <= count; ++guide) {
        while (bin + 1 < count && bins[first + bin + 1].cumulative <= float(guide) / float(count)) ++bin;
        bins[first + guide].guide = bin;
    }
}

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
    const uint32_t rows = layout_.bin_rows = std::clamp(std::bit_ceil(uint32_t(layout_.height)), 16U, kMostBinRows);
    const uint32_t columns = layout_.bin_columns =
        std::clamp(std::bit_ceil(uint32_t(layout_.width)), 16U, 2 * kMostBinRows);
    SkyView map = layout_;
    map.texels = texels_.span();
    map.scale = splat(1);

    std::vector<double> weights(size_t{rows} * columns);
    const auto row_of = [&](uint32_t row) { return std::span(weights).subspan(size_t{row} * columns, columns); };
    const auto row_sum = [&](uint32_t row) {
        const double share_of_sphere =
            (std::cos(kPi * double(row) / rows) - std::cos(kPi * double(row + 1) / rows)) / 2;
        return std::accumulate(row_of(row).begin(), row_of(row).end(), 0.0) / columns * share_of_sphere;
    };
    tbb::parallel_for(0U, rows, [&](uint32_t row) {
        for (uint32_t column = 0; column < columns; ++column) row_of(row)[column] = bin_radiance(map, column, row);
    });
    double mean = 0;
    for (uint32_t row = 0; row < rows; ++row) mean += row_sum(row);
    mean_radiance_ = float(mean);
    const auto beyond_peak = [&](double sum, double weight) { return sum + (weight > kPeak * mean ? weight : 0); };
    layout_.peaked = std::accumulate(weights.begin(), weights.end(), 0.0, beyond_peak) >
                     kPeakShare * std::accumulate(weights.begin(), weights.end(), 0.0);

    // Scattered rays already find the dim parts well (Karlik et al. 2019, "MIS compensation").
    for (double& weight : weights) weight = std::max(weight - 0.5 * mean, 0.25 * weight);
    std::vector<double> row_weights(rows);
    for (uint32_t row = 0; row < rows; ++row) row_weights[row] = row_sum(row);
    append_histogram(row_weights, bins);
    for (uint32_t row = 0; row < rows; ++row) append_histogram(row_of(row), bins);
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
    view.texels = texels_.place(place, "sky", MemoryCategory::Lights);
    view.bins = bins_.place(place, "sky histograms", MemoryCategory::Lights);
    return view;
}

}  // namespace glint
