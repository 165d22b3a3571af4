#pragma once

#include <vector>

#include "kernels/path/frame_params.h"

namespace glint {

/// A device's sums, on the host.
struct Film {
    FrameParams frame;
    std::vector<double> sums;

    size_t pixel_count() const { return frame.region.pixel_count(); }
    const double* pixel(size_t index) const { return &sums[index * frame.film.stride]; }
    double samples(size_t index) const { return pixel(index)[FilmLayout::kSamples]; }
    double value(size_t index, FilmChannel channel, uint32_t component) const {
        return pixel(index)[frame.film.offset(channel) + component];
    }
    double mean(size_t index, FilmChannel channel, uint32_t component) const {
        return value(index, channel, component) / samples(index);
    }

    /// The unbiased variance of one sample of a colour channel; 0 with only one sample.
    double variance(size_t index, uint32_t color) const {
        const double sum = value(index, FilmChannel::Radiance, color);
        const double spread = value(index, FilmChannel::Squares, color) - sum * sum / samples(index);
        return samples(index) > 1 && spread > 0 ? spread / (samples(index) - 1) : 0;
    }
};

}  // namespace glint
