#include "compare/seed_sums.h"

#include <array>
#include <cmath>

#include "kernels/math/color.h"

namespace glint {
namespace {

/// A pixel over all the renders.
struct Spread {
    std::array<double, 2> means{}, variances{};  ///< Of each half.
    double range = 0;
    bool is_number = true;  ///< If not, as a sky's depth may be, all that counts is in which renders it is not.

    double value(float stored) const { return is_number ? stored : double(!is_finite(stored)); }
    double level() const { return std::abs(means[0] + means[1]) / 2; }
};

Spread spread_at(const SeededChannel& channel, size_t pixel) {
    const size_t renders = channel.renders.size();
    const std::array counts{double(count_in_half(0, 0, renders)), double(count_in_half(1, 0, renders))};
    Spread spread;
    for (const auto& render : channel.renders) spread.is_number &= is_finite(render[pixel]);
    const auto value = [&](size_t k) { return spread.value(channel.renders[k][pixel]); };
    double low = value(0), high = low;
    for (size_t k = 0; k < renders; ++k) {
        spread.means[half_of(k)] += value(k);
        low = std::min(low, value(k));
        high = std::max(high, value(k));
    }
    spread.means = {spread.means[0] / counts[0], spread.means[1] / counts[1]};
    spread.range = high - low;
    for (size_t k = 0; k < renders; ++k) {
        const size_t half = half_of(k);
        spread.variances[half] += std::pow(value(k) - spread.means[half], 2) / counts[half];
    }
    return spread;
}

/// The means over 5x5 pixels, or as many of them as there are.
std::vector<double> blurred(std::vector<double> values, const Tiling& pixels) {
    std::vector<double> result(values.size());
    for (const auto& [step, length] : {std::pair<size_t, size_t>{1, pixels.width}, {pixels.width, pixels.height}}) {
        for (size_t i = 0; i < values.size(); ++i) {
            const size_t at = i / step % length, before = std::min<size_t>(at, 2),
                         after = std::min<size_t>(length - 1 - at, 2);
            double sum = 0;
            for (size_t k = i - before * step; k <= i + after * step; k += step) sum += values[k];
            result[i] = sum / double(before + 1 + after);
        }
        values.swap(result);
    }
    return values;
}

std::vector<double> noise_in(size_t half, const std::vector<Spread>& spreads, double image_level,
                             const Tiling& pixels) {
    constexpr double kQuietest = 0.02;  // Below this relative noise, equal relative changes count equally.
    std::vector<double> squares(spreads.size());
    for (size_t i = 0; i < spreads.size(); ++i) {
        const double quiet = kQuietest * (std::abs(spreads[i].means[half]) + 0.01 * image_level);
        squares[i] = spreads[i].variances[half] + quiet * quiet;
    }
    std::vector<double> noise = blurred(std::move(squares), pixels);
    for (double& value : noise) value = std::sqrt(value);
    return noise;
}

/// Each pixel's median, which bright samples do not move, plus the mean of those medians.
std::vector<double> level_in(size_t half, const std::vector<Spread>& spreads, double image_level,
                             const SeededChannel& channel) {
    std::vector<double> levels(spreads.size()), values;
    double floor = 0.01 * image_level;
    for (size_t i = 0; i < levels.size(); ++i) {
        values.clear();
        for (size_t k = half; k < channel.renders.size(); k += 2)
            values.push_back(std::abs(spreads[i].value(channel.renders[k][i])));
        levels[i] = median(values);
        floor += levels[i] / double(levels.size());
    }
    for (double& level : levels) level += floor;
    return levels;
}

double step_of_8_bits(double linear) {
    const float code = linear_to_srgb(saturate(float(linear)));
    return srgb_to_linear(code + 1.0F / 255) - srgb_to_linear(code);
}

}  // namespace

SeedSums::Block& SeedSums::Block::operator+=(const Block& other) {
    for (const auto sum : {&Block::allowance, &Block::rounding, &Block::level, &Block::plain_a, &Block::plain_b}) {
        this->*sum += other.*sum;
    }
    return *this;
}

SeedSums::SeedSums(const SeededChannel& channel, const Tiling& pixels, const Subject& subject)
    : tiling(pixels), blocks(pixels.count()) {
    std::vector<Spread> spreads(blocks.size());
    double image_level = channel.least_level;
    for (size_t i = 0; i < spreads.size(); ++i) {
        spreads[i] = spread_at(channel, i);
        image_level += spreads[i].level() / double(spreads.size());
    }
    const bool by_level = channel.weighing == Weighing::ByLevel;
    std::array<std::vector<double>, 2> weights;
    for (const size_t half : {0, 1}) {
        weights[half] = by_level ? level_in(1 - half, spreads, image_level, channel)
                                 : noise_in(1 - half, spreads, image_level, pixels);
        for (double& weight : weights[half]) weight = weight > 0 ? 1 / weight : 0;
    }
    for (const auto& render : channel.renders) {
        const bool is_a = scores.size() < channel.count_a;
        const size_t half = half_of(scores.size());
        std::vector<float>& score = scores.emplace_back(blocks.size());
        for (size_t i = 0; i < blocks.size(); ++i) {
            const double value = spreads[i].value(render[i]);
            score[i] = float(weights[half][i] * (value - spreads[i].means[half]));
            (is_a ? blocks[i].plain_a : blocks[i].plain_b) +=
                value / double(is_a ? channel.count_a : channel.count_b());
        }
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
        const double level = spreads[i].level(), weight = (weights[0][i] + weights[1][i]) / 2;
        // Noise that spans several steps of a half float averages its rounding away.
        const double rounding = spreads[i].range < 8 * channel.rounding_error * level ? channel.rounding_error : 0;
        const double tolerated =
            (channel.tolerance + rounding) * (std::max(level, channel.least_level) + 0.001 * image_level);
        blocks[i].allowance = weight * std::min(tolerated, spreads[i].range);
        if (channel.is_8_bit && spreads[i].range > 0)
            blocks[i].rounding = std::pow(weight * step_of_8_bits(level), 2) / 12;
        if (subject.has(i)) blocks[i].level = weight * level;
    }
    constexpr uint32_t kSmallestBlockOfRarePaths = 8;
    while (by_level && tiling.size < kSmallestBlockOfRarePaths && blocks.size() > 1) *this = coarser();
}

SeedSums SeedSums::coarser(bool shifted) const {
    SeedSums sums(tiling.coarser(shifted));
    sums.blocks = tiling.merged(blocks, shifted);
    for (const std::vector<float>& score : scores) sums.scores.push_back(tiling.merged(score, shifted));
    return sums;
}

}  // namespace glint
