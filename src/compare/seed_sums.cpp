#include "compare/seed_sums.h"

#include <cmath>

#include "kernels/math/color.h"

namespace glint {
namespace {

/// A pixel over all the renders.
struct Spread {
    double mean = 0, scatter = 0, range = 0;
    bool is_number = true;  ///< If not, as a sky's depth may be, all that counts is in which renders it is not.

    double value(float stored) const { return is_number ? stored : double(!is_finite(stored)); }
};

Spread spread_at(const SeededChannel& channel, size_t pixel) {
    Spread spread;
    for (const auto& render : channel.renders) spread.is_number &= is_finite(render[pixel]);
    double low = spread.value(channel.renders[0][pixel]), high = low;
    for (const auto& render : channel.renders) {
        const double value = spread.value(render[pixel]);
        spread.mean += value;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    spread.mean /= double(channel.renders.size());
    spread.range = high - low;
    for (const auto& render : channel.renders) spread.scatter += std::pow(spread.value(render[pixel]) - spread.mean, 2);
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

/// Keeps a lamp's edge from drowning a wall. A render has no say in its own weights: if it had, its bright noise would
/// count for less than its dark noise, and the noisier side would seem the darker.
std::vector<double> weights_for(std::span<const float> render, const std::vector<Spread>& spreads, double renders,
                                double image_level, const Tiling& pixels) {
    constexpr double kQuietest = 0.02;  // Below this relative noise, equal relative changes count equally.
    std::vector<double> squares(spreads.size());
    for (size_t i = 0; i < spreads.size(); ++i) {
        const double own = spreads[i].value(render[i]) - spreads[i].mean;
        const double scatter = std::max(spreads[i].scatter - own * own * renders / (renders - 1), 0.0);
        const double quiet = kQuietest * (std::abs(spreads[i].mean - own / (renders - 1)) + 0.01 * image_level);
        squares[i] = scatter / (renders - 1) + quiet * quiet;
    }
    std::vector<double> weights = blurred(std::move(squares), pixels);
    for (double& weight : weights) weight = weight > 0 ? 1 / std::sqrt(weight) : 0;
    return weights;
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
    const auto renders = double(channel.renders.size());
    std::vector<Spread> spreads(blocks.size());
    double image_level = channel.least_level;
    for (size_t i = 0; i < spreads.size(); ++i) {
        spreads[i] = spread_at(channel, i);
        image_level += std::abs(spreads[i].mean) / double(spreads.size());
    }
    std::vector<double> mean_weights(blocks.size());
    for (const auto& render : channel.renders) {
        const std::vector<double> weights = weights_for(render, spreads, renders, image_level, pixels);
        const bool is_a = scores.size() < channel.count_a;
        std::vector<float>& score = scores.emplace_back(blocks.size());
        for (size_t i = 0; i < blocks.size(); ++i) {
            const double value = spreads[i].value(render[i]);
            score[i] = float(weights[i] * (value - spreads[i].mean));
            mean_weights[i] += weights[i] / renders;
            (is_a ? blocks[i].plain_a : blocks[i].plain_b) +=
                value / double(is_a ? channel.count_a : channel.count_b());
        }
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
        const double level = std::abs(spreads[i].mean), weight = mean_weights[i];
        const double tolerated = channel.tolerance * (std::max(level, channel.least_level) + 0.001 * image_level);
        blocks[i].allowance = weight * std::min(tolerated, spreads[i].range);
        if (channel.is_8_bit && spreads[i].range > 0)
            blocks[i].rounding = std::pow(weight * step_of_8_bits(level), 2) / 12;
        if (subject.has(i)) blocks[i].level = weight * level;
    }
}

bool SeedSums::coarsen() {
    if (blocks.size() == 1) return false;
    blocks = tiling.merged(blocks);
    for (std::vector<float>& score : scores) score = tiling.merged(score);
    tiling = tiling.coarser();
    return true;
}

}  // namespace glint
