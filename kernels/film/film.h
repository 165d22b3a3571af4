// Each pixel is a row of doubles, to which samples are added in sample order.
#pragma once

#include "kernels/film/channels.h"
#include "kernels/film/sample.h"
#include "kernels/math/soft_double.h"

namespace glint {

#ifdef __SPIRV__
using FilmSum = SoftDouble;
#else
using FilmSum = double;
#endif

GLINT_HD void add_to(FilmSum* sums, Vec3 value) {
    sums[0] += FilmSum(value.x);
    sums[1] += FilmSum(value.y);
    sums[2] += FilmSum(value.z);
}

GLINT_HD Vec3 scaled_sums(const FilmSum* sums, FilmSum scale) {
    return {float(sums[0] * scale), float(sums[1] * scale), float(sums[2] * scale)};
}

/// Once the slots are full, further indices go uncounted.
GLINT_HD void count_in_matte(FilmSum* slots, uint32_t index) {
    for (uint32_t slot = 0; slot < kMatteSlots && index != kNone; ++slot, slots += 2) {
        if (slots[1] != FilmSum(0U) && slots[0] != FilmSum(index)) continue;
        slots[0] = FilmSum(index);
        slots[1] += FilmSum(1U);
        return;
    }
}

GLINT_HD void fold_sum(const FilmLayout& layout, FilmSum* pixel, FilmChannel channel, Vec3 value) {
    if (layout.has(channel)) add_to(pixel + layout.offset(channel), value);
}

GLINT_HD void fold_sum(const FilmLayout& layout, FilmSum* pixel, FilmChannel channel, float value) {
    if (layout.has(channel)) pixel[layout.offset(channel)] += FilmSum(value);
}

GLINT_HD void fold_matte(const FilmLayout& layout, FilmSum* pixel, FilmChannel channel, uint32_t index) {
    if (layout.has(channel)) count_in_matte(pixel + layout.offset(channel), index);
}

GLINT_HD void fold_geometry(const FilmLayout& layout, FilmSum* pixel, const SampleFeatures& features) {
    if (is_finite(features.albedo + features.normal)) {
        fold_sum(layout, pixel, FilmChannel::Albedo, features.albedo);
        fold_sum(layout, pixel, FilmChannel::Normal, features.normal);
        fold_sum(layout, pixel, FilmChannel::Depth, features.depth);
    }
    fold_matte(layout, pixel, FilmChannel::ObjectMatte, features.matte_id);
    fold_matte(layout, pixel, FilmChannel::MaterialMatte, features.material);
    if (layout.has(FilmChannel::Hit)) {
        FilmSum* hit = pixel + layout.offset(FilmChannel::Hit);
        hit[0] = FilmSum(features.object);
        hit[1] = FilmSum(features.primitive);
        hit[2] = FilmSum(features.hit_uv.x);
        hit[3] = FilmSum(features.hit_uv.y);
    }
    if (layout.has(FilmChannel::Surface)) {
        FilmSum* surface = pixel + layout.offset(FilmChannel::Surface);
        for (int axis = 0; axis < 3; ++axis) surface[axis] = FilmSum(features.position[axis]);
        surface[3] = FilmSum(features.uv.x);
        surface[4] = FilmSum(features.uv.y);
        surface[5] = FilmSum(features.depth);
        surface[6] = FilmSum(features.distance);
        surface[7] = FilmSum(features.object + 1);  // kNone wraps to 0.
        surface[8] = FilmSum(features.material + 1);
    }
}

GLINT_HD void fold_light(const FilmLayout& layout, FilmSum* pixel, const SampleFeatures& features) {
    fold_sum(layout, pixel, FilmChannel::Emission, features.emission);
    fold_sum(layout, pixel, FilmChannel::Direct, features.direct);
    Vec3 shadow{features.catcher_coverage, features.catcher_unshadowed, features.catcher_lit};
    if (layout.has(FilmChannel::Catcher) && is_finite(shadow)) {
        fold_sum(layout, pixel, FilmChannel::Catcher, shadow);
        fold_sum(layout, pixel, FilmChannel::Background, features.catcher_background);
    }
}

/// Returns false if the sample was not finite: it then counts as black.
GLINT_HD bool fold_sample(const FilmLayout& layout, FilmSum* pixel, [[maybe_unused]] uint32_t sample_index,
                          const SampleColor& color, const SampleFeatures* features) {
    pixel[FilmLayout::kSamples] += FilmSum(1U);
    pixel[FilmLayout::kAlpha] += FilmSum(color.alpha);
    if (layout.needs_features()) fold_geometry(layout, pixel, *features);
    if (!is_finite(color.radiance)) return false;
    add_to(pixel + FilmLayout::kRadiance, color.radiance);
    if (layout.has(FilmChannel::Squares)) {
        FilmSum* squares = pixel + layout.offset(FilmChannel::Squares);
        for (int c = 0; c < 3; ++c) squares[c] += FilmSum(color.radiance[c]) * FilmSum(color.radiance[c]);
    }
    if (layout.needs_features()) fold_light(layout, pixel, *features);
    return true;
}

/// Darkens a pixel by the shadow on a catcher. `caught` holds the means of the coverage, and of the light without and
/// with shadows.
GLINT_HD Vec4 with_caught_shadow(Vec4 color_alpha, Vec3 caught, Vec3 background) {
    const float shadow = caught.y > 0 ? saturate(1 - caught.z / caught.y) : 0;
    return with_w(max(color_alpha.xyz() - background * shadow, splat(0)), saturate(color_alpha.w + shadow * caught.x));
}

/// One pixel of the buffer that the viewer's shaders read: three vec4 in std430.
struct PreviewPixel {
    Vec4 color_alpha;
    Vec4 albedo_variance;  ///< w: the variance of the mean's luminance, if the film holds squares.
    Vec4 normal_depth;
};

GLINT_HD PreviewPixel resolve_preview(const FilmLayout& layout, const FilmSum* pixel) {
    PreviewPixel result{};
    const FilmSum samples = pixel[FilmLayout::kSamples];
    if (samples == FilmSum(0U)) return result;
    const FilmSum scale = FilmSum(1U) / samples;
    const auto mean_of = [&](FilmChannel channel) {
        return layout.has(channel) ? scaled_sums(pixel + layout.offset(channel), scale) : Vec3{0, 0, 0};
    };
    Vec3 mean = scaled_sums(pixel + FilmLayout::kRadiance, scale);
    result.color_alpha = with_w(mean, float(pixel[FilmLayout::kAlpha] * scale));
    if (layout.has(FilmChannel::Catcher)) {
        result.color_alpha =
            with_caught_shadow(result.color_alpha, mean_of(FilmChannel::Catcher), mean_of(FilmChannel::Background));
    }
    const FilmSum depth = layout.has(FilmChannel::Depth) ? pixel[layout.offset(FilmChannel::Depth)] : FilmSum(0U);
    result.albedo_variance = with_w(mean_of(FilmChannel::Albedo), 0);
    result.normal_depth = with_w(mean_of(FilmChannel::Normal), float(depth * scale));
    if (layout.has(FilmChannel::Squares)) {
        Vec3 deviation = sqrt(mean_of(FilmChannel::Squares) - mean * mean);
        result.albedo_variance.w = sqr(dot(deviation, {0.2126F, 0.7152F, 0.0722F})) * float(scale);
    }
    return result;
}

}  // namespace glint
