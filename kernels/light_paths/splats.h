// Light that light paths bring to pixels. Each sample has a plane of integers, whose sums do not depend on their order.
// It joins the pixel's own sample before that reaches the film, which therefore knows nothing of splats.
#pragma once

#include "kernels/math/atomics.h"
#include "kernels/path/frame_params.h"

namespace glint {

GLINT_HD uint32_t splat_words(const FilmLayout& film) { return film.has(FilmChannel::Direct) ? 6 : 3; }

GLINT_HD unsigned long long* splats_of(const FrameParams& frame, uint32_t plane, uint32_t pixel) {
    return frame.plan.splats + (size_t{plane} * frame.region.pixel_count() + pixel) * splat_words(frame.film);
}

/// A sum that reaches this has overflowed, and stays so.
inline constexpr unsigned long long kSplatOverflow = 1ULL << 62;

GLINT_HD void add_fixed(unsigned long long& sum, float term) {
    const unsigned long long bits = term < 0x1p62F ? static_cast<unsigned long long>(rintf(term)) : kSplatOverflow;
    if (bits == 0) return;
    if (atomic_add(sum, bits) + bits >= kSplatOverflow) atomic_exchange(sum, kSplatOverflow);
}

GLINT_HD void add_splat(const FrameParams& frame, const LightEnd& end, bool direct, Vec3 radiance) {
    unsigned long long* sums = splats_of(frame, end.place >> highest_set_bit(frame.plan.count), end.pixel);
    if (direct && frame.film.has(FilmChannel::Direct)) sums += 3;
    for (int c = 0; c < 3; ++c) add_fixed(sums[c], max(radiance[c], 0.0F) * frame.plan.scale);
}

/// An overflow makes the sample infinite, so that it is dropped and counted.
GLINT_HD void collect_splats(const FrameParams& frame, uint32_t pixel, uint32_t sample, SampleColor& color,
                             SampleFeatures* features) {
    if (frame.plan.splats == nullptr) return;
    const unsigned long long* sums = splats_of(frame, sample & (frame.plan.samples_held - 1), pixel);
    const auto value = [&](int i) { return sums[i] < kSplatOverflow ? float(sums[i]) / frame.plan.scale : kInfinity; };
    color.radiance += {value(0), value(1), value(2)};
    if (!frame.film.has(FilmChannel::Direct)) return;
    const Vec3 direct{value(3), value(4), value(5)};
    color.radiance += direct;
    features->direct += direct;
}

}  // namespace glint
