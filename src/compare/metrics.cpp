#include "compare/metrics.h"

#include <cmath>
#include <numeric>

#include "compare/flip.h"
#include "kernels/math/color.h"

namespace glint {

Metrics measure(const Image& reference, const Image& test) {
    const ColorView a(reference), b(test);
    double squared = 0, relative = 0, displayed = 0;
    for (size_t i = 0; i < reference.pixel_count(); ++i) {
        for (int c = 0; c < 3; ++c) {
            const double wanted = a[i][c], error = b[i][c] - wanted;
            if (error == 0) continue;
            squared += error * error;
            relative += error * error / (wanted * wanted + 0.01);
            displayed += sqr(linear_to_srgb(saturate(b[i][c])) - linear_to_srgb(saturate(a[i][c])));
        }
    }
    const auto pixels = double(reference.pixel_count());
    Metrics metrics{.rmse = std::sqrt(squared / (3 * pixels)),
                    .relative_mse = relative / (3 * pixels),
                    .psnr = -10 * std::log10(displayed / (3 * pixels)),
                    .flip_map = std::vector<float>(reference.pixel_count())};
    const bool is_ldr = reference.precision == Precision::Integer && test.precision == Precision::Integer;
    if (squared > 0) metrics.flip_map = is_ldr ? ldr_flip(reference, test) : hdr_flip(reference, test);
    metrics.flip = std::accumulate(metrics.flip_map.begin(), metrics.flip_map.end(), 0.0) / pixels;
    return metrics;
}

}  // namespace glint
