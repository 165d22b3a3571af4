#include "compare/block_sums.h"

#include <algorithm>
#include <cmath>

#include "compare/findings.h"

namespace glint {
namespace {

double square(double x) { return x * x; }

/// Means over the 5x5 pixels around one, without it.
struct Surroundings {
    double level = 0, sample_variance = 0;
};

Surroundings surroundings(const std::vector<Pool>& pools, int64_t width, int64_t index) {
    constexpr int64_t kRadius = 2;
    const int64_t height = int64_t(pools.size()) / width, x = index % width, y = index / width;
    double level = 0, variance = 0, count = 0;
    for (int64_t v = std::max<int64_t>(y - kRadius, 0); v <= std::min(y + kRadius, height - 1); ++v) {
        for (int64_t u = std::max<int64_t>(x - kRadius, 0); u <= std::min(x + kRadius, width - 1); ++u) {
            if (u == x && v == y) continue;
            level += std::abs(pools[v * width + u].mean);
            variance += pools[v * width + u].sample_variance();
            ++count;
        }
    }
    return count == 0 ? Surroundings{} : Surroundings{level / count, variance / count};
}

/// Keeps a lamp's edge or a caustic from drowning the rest of a block. A pixel has no say in its own weight: if it
/// had, its rare bright samples would count for less than its dark ones, which is a bias.
double weight(const Surroundings& around, double image_level) {
    if (image_level == 0) return 1;
    // Where there is little noise, equal relative changes count equally, except in near black.
    return 1 / std::sqrt(around.sample_variance + square(0.25 * (around.level + 0.01 * image_level)));
}

/// A pixel much quieter than its neighbours may just have missed its bright samples. One with no noise stays so.
double cautious_variance(const Pool& pixel, const Surroundings& around) {
    return std::clamp(around.sample_variance, pixel.sample_variance(), 4 * pixel.sample_variance());
}

double gaussian_evidence(double excess, double variance) { return square(excess) / (2 * variance); }

/// Bennett (1962), for a sum of independent terms none of which exceeds `largest`.
double bennett_evidence(double excess, double variance, double largest) {
    const double u = largest * excess / variance;
    return variance / square(largest) * ((1 + u) * std::log1p(u) - u);
}

/// The least r for which `r * level - margin` reaches `needed` evidence against a variance of `base + r² * growth`.
double least_change(double level, double margin, double base, double growth, double needed) {
    const double a = square(level) - 2 * needed * growth, b = level * margin, c = square(margin) - 2 * needed * base;
    return a > 0 ? (b + std::sqrt(std::max(b * b - a * c, 0.0))) / a : kNever;
}

}  // namespace

Pool::Pool(const ChannelSamples& a, const ChannelSamples& b, size_t pixel)
    : count_a(a.count[pixel]), count_b(b.count[pixel]) {
    mean = (count_a * a.mean[pixel] + count_b * b.mean[pixel]) / count();
    const double within = (count_a - 1) * a.variance[pixel] + (count_b - 1) * b.variance[pixel];
    scatter = within + square(double(b.mean[pixel]) - a.mean[pixel]) * count_a * count_b / count();
}

double Pool::tail_factor() const {
    const double share = count_a / count();
    if (std::abs(share - 0.5) < 1e-4) return 1;
    return (1 - 2 * share) / (2 * share * (1 - share) * std::log((1 - share) / share));
}

BlockSums& BlockSums::operator+=(const BlockSums& other) {
    for (const auto sum : {&BlockSums::difference, &BlockSums::allowance, &BlockSums::spread, &BlockSums::variance,
                           &BlockSums::tail_variance, &BlockSums::level, &BlockSums::spread_growth,
                           &BlockSums::variance_growth, &BlockSums::plain_a, &BlockSums::plain_b}) {
        this->*sum += other.*sum;
    }
    largest_step = std::max(largest_step, other.largest_step);
    return *this;
}

double BlockSums::evidence(bool symmetric) const {
    const double excess = std::abs(difference) - allowance;
    if (excess <= 0) return 0;
    // Hoeffding (1963) on the signs. It needs no estimate of variance, so it gains all that stratification gained.
    if (symmetric) return gaussian_evidence(excess, std::min(spread, tail_variance));
    return std::max(gaussian_evidence(excess, tail_variance), bennett_evidence(excess, variance, largest_step));
}

double BlockSums::detectable_change(double needed, bool symmetric) const {
    constexpr double kNineteenInTwenty = 1.645;
    const double margin = allowance + kNineteenInTwenty * std::sqrt(symmetric ? std::min(spread, variance) : variance);
    const double by_variance = least_change(level, margin, tail_variance, variance_growth, needed);
    return symmetric ? std::min(by_variance, least_change(level, margin, spread, spread_growth, needed)) : by_variance;
}

std::vector<BlockSums> pixel_sums(const ChannelPair& channel, uint32_t width, double tolerance,
                                  const Subject& subject) {
    const ChannelSamples &a = channel.a, &b = channel.b;
    std::vector<Pool> pools;
    pools.reserve(a.mean.size());
    double image_level = channel.least_level;
    for (size_t i = 0; i < a.mean.size(); ++i) {
        image_level += std::abs(pools.emplace_back(a, b, i).mean) / double(a.mean.size());
    }
    std::vector<BlockSums> sums;
    sums.reserve(pools.size());
    for (size_t i = 0; i < pools.size(); ++i) {
        const Pool& pixel = pools[i];
        const Surroundings around = surroundings(pools, width, int64_t(i));
        const double w = weight(around, image_level);
        const double difference = w * (double(b.mean[i]) - a.mean[i]);
        const double level = subject.has(i) ? w * std::abs(pixel.mean) : 0;
        const double variance = square(w) * cautious_variance(pixel, around) * (1 / pixel.count_a + 1 / pixel.count_b);
        const double tail = pixel.tail_factor();
        sums.push_back(
            {.difference = difference,
             .allowance = tolerance * w * (std::max(std::abs(pixel.mean), channel.least_level) + 0.001 * image_level),
             .spread = square(difference),
             .variance = variance,
             .tail_variance = tail * variance,
             .largest_step = w * std::sqrt(pixel.scatter) / std::min(pixel.count_a, pixel.count_b),
             .level = level,
             .spread_growth = square(level),
             .variance_growth = tail * square(level) / (pixel.count() - 1),
             .plain_a = a.mean[i],
             .plain_b = b.mean[i]});
    }
    return sums;
}

}  // namespace glint
