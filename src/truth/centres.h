#pragma once

#include <tbb/parallel_for.h>

#include "kernels/camera/camera.h"
#include "layers/film.h"

namespace glint {

/// The rays through the centres of a film's pixels, and what they hit.
struct Centres {
    const Film& film;

    const CameraData& camera() const { return film.frame.camera; }
    size_t size() const { return film.pixel_count(); }

    Vec2 image(size_t pixel) const {
        const PixelRegion& region = film.frame.region;
        const auto x = uint32_t(pixel % region.width), y = uint32_t(pixel / region.width);
        return {(float(region.x + x) + 0.5F) / float(film.frame.width),
                (float(region.y + y) + 0.5F) / float(film.frame.height)};
    }
    Ray ray(size_t pixel) const { return camera_ray(camera(), image(pixel)); }

    /// Without its distance.
    Hit hit(size_t pixel) const {
        const double* values = film.pixel(pixel) + film.frame.film.offset(FilmChannel::Hit);
        return {0, {float(values[2]), float(values[3])}, uint32_t(values[1]), uint32_t(values[0])};
    }

    /// In parallel.
    void for_each(const auto& visit) const {
        constexpr size_t kGrain = 2048;
        tbb::parallel_for(tbb::blocked_range<size_t>(0, size(), kGrain), [&](const tbb::blocked_range<size_t>& range) {
            for (size_t pixel = range.begin(); pixel < range.end(); ++pixel) visit(pixel);
        });
    }
};

}  // namespace glint
