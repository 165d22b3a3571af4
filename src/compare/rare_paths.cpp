#include "compare/rare_paths.h"

#include <array>
#include <cmath>

namespace glint {
namespace {

constexpr uint32_t kSmallestBlock = 8;

/// The bound holds for any tilt. These halve from 2, for bright samples from about their surroundings' level upwards.
constexpr size_t kTilts = 24;
double tilt(size_t index) { return 2 / double(1U << index); }

/// One pixel, with its channels added up.
struct Pixel {
    double a = 0, b = 0;
    double level = 0;      ///< Of all its samples.
    double deviation = 0;  ///< Of the Gaussian whose tails bound those of `b - a`.
    double share_b = 0;    ///< Of the samples.
};

Pixel pixel_at(std::span<const ChannelPair> colors, size_t index) {
    Pixel pixel;
    for (const ChannelPair& color : colors) {
        const Pool pool(color.a, color.b, index);
        pixel.a += color.a.mean[index];
        pixel.b += color.b.mean[index];
        pixel.share_b = pool.count_b / pool.count();
        pixel.level +=
            (1 - pixel.share_b) * std::abs(color.a.mean[index]) + pixel.share_b * std::abs(color.b.mean[index]);
        pixel.deviation +=
            std::sqrt(pool.tail_factor() * pool.sample_variance() * (1 / pool.count_a + 1 / pool.count_b));
    }
    return pixel;
}

/// log E exp(x) for the x of mean 0 that is `up` with this chance, and otherwise takes one other value.
double log_moment_of_coin(double up, double chance) {
    const double down = up * chance / (1 - chance);
    return up + std::log(chance + (1 - chance) * std::exp(-up - down));
}

/// Bounds log E exp(`scale` times the difference) over the ways of dealing the pixel's samples. A negative scale is for
/// the first image being the brighter.
double log_moment(const Pixel& pixel, double scale, bool symmetric) {
    constexpr double kGaussianIsClose = 0.05;
    const double size = std::abs(scale) * (symmetric ? std::abs(pixel.b - pixel.a) : pixel.deviation);
    const double gaussian = size * size / 2;
    if (gaussian < kGaussianIsClose) return gaussian;
    if (symmetric) return log_moment_of_coin(size, 0.5);
    // No sample is negative, so at the most all the light falls to one image.
    const double chance = scale > 0 ? pixel.share_b : 1 - pixel.share_b;
    return std::min(gaussian, log_moment_of_coin(std::abs(scale) * pixel.level / chance, chance));
}

struct TiltedSums {
    double difference = 0, cubes = 0, allowance = 0, plain_a = 0, plain_b = 0;
    std::array<double, kTilts> moments_if_a{}, moments_if_b{};  ///< By which image is the brighter.

    TiltedSums& operator+=(const TiltedSums& other) {
        for (const auto sum : {&TiltedSums::difference, &TiltedSums::cubes, &TiltedSums::allowance,
                               &TiltedSums::plain_a, &TiltedSums::plain_b}) {
            this->*sum += other.*sum;
        }
        for (size_t k = 0; k < kTilts; ++k) {
            moments_if_a[k] += other.moments_if_a[k];
            moments_if_b[k] += other.moments_if_b[k];
        }
        return *this;
    }

    double evidence() const {
        // If the bright samples are on the darker side, that may be a worse sampler which has yet to catch up.
        if (difference * cubes <= 0) return 0;
        const auto& moments = difference > 0 ? moments_if_b : moments_if_a;
        double best = 0;
        for (size_t k = 0; k < kTilts; ++k)
            best = std::max(best, tilt(k) * (std::abs(difference) - allowance) - moments[k]);
        return best;
    }
};

/// The median of the 24 pixels around each, which bright samples do not move, plus the mean of those medians.
std::vector<double> backgrounds(const std::vector<Pixel>& pixels, const Tiling& tiling) {
    std::vector<double> levels(pixels.size()), around;
    double floor = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
        around.clear();
        tiling.for_neighbours(i, 2, [&](size_t other) { around.push_back(pixels[other].level); });
        levels[i] = median(around);
        floor += (levels[i] + 0.01 * pixels[i].level) / double(pixels.size());
    }
    for (double& level : levels) level += floor;
    return levels;
}

std::vector<TiltedSums> block_sums(std::span<const ChannelPair> colors, const Tiling& blocks,
                                   const RarePathSettings& settings) {
    const Tiling tiling{blocks.width, blocks.height};
    std::vector<Pixel> pixels(tiling.count());
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel_at(colors, i);
    const std::vector<double> background = backgrounds(pixels, tiling);
    std::vector<TiltedSums> sums(blocks.count());
    for (size_t i = 0; i < pixels.size(); ++i) {
        const Pixel& pixel = pixels[i];
        if (pixel.level == 0) continue;
        const double weight = 1 / background[i], difference = weight * (pixel.b - pixel.a);
        TiltedSums& sum = sums[blocks.block_of(i)];
        sum.difference += difference;
        sum.cubes += difference * difference * difference;
        sum.allowance += settings.tolerance * weight * pixel.level;
        sum.plain_a += pixel.a / double(colors.size());
        sum.plain_b += pixel.b / double(colors.size());
        for (size_t k = 0; k < kTilts; ++k) {
            const double if_b = log_moment(pixel, tilt(k) * weight, settings.symmetric);
            sum.moments_if_b[k] += if_b;
            sum.moments_if_a[k] += settings.symmetric ? if_b : log_moment(pixel, -tilt(k) * weight, false);
        }
    }
    return sums;
}

}  // namespace

void find_lost_rare_paths(std::span<const ChannelPair> colors, const Tiling& pixels, const RarePathSettings& settings,
                          BlockSearch& findings) {
    Tiling tiling{pixels.width, pixels.height, kSmallestBlock};
    for (std::vector<TiltedSums> sums = block_sums(colors, tiling, settings);; tiling = tiling.coarser()) {
        // The whole image has half of the share, its quarters a sixth, and so on: bright samples are few.
        const double level = tiling.levels(), sides = 2;
        const double share = settings.share / (level * (level + 1) * sides * double(sums.size()));
        for (size_t i = 0; i < sums.size(); ++i) {
            findings.add(tiling, i, "RGB",
                         {sums[i].evidence() / settings.ties, share, sums[i].plain_a, sums[i].plain_b});
        }
        if (sums.size() == 1) return;
        sums = tiling.merged(sums);
    }
}

}  // namespace glint
