#include "compare/relabelling.h"

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

namespace glint {
namespace {

constexpr size_t kBatch = 256;

/// A block's score is the log-likelihood ratio of two means against one, less the logarithm of the number of blocks.
class Scoring {
public:
    Scoring(const SeedSums& sums, size_t count_a) : sums_(sums), renders_(double(sums.scores.size())) {
        double to_sum = 0;
        for (const size_t half : {0, 1}) {
            const auto all = double(count_in_half(half, 0, sums.scores.size())),
                       a = double(count_in_half(half, 0, count_a));
            to_sum += a * (all - a) / all;
        }
        to_difference_ = 1 / to_sum;
        std::vector<double> own(sums.blocks.size());
        for (const auto& score : sums.scores) {
            for (size_t i = 0; i < own.size(); ++i) own[i] += double(score[i]) * score[i];
        }
        // Among many pixels that take only two values, as on an edge, some would fit any deal perfectly. So a block is
        // credited with a part of its neighbours' scatter.
        for (size_t i = 0; i < own.size(); ++i) {
            double around = 0;
            sums.tiling.for_neighbours(i, 1, [&](size_t other) { around += own[other] / 8; });
            scatters_.push_back(1.001 * own[i] + 0.2 * std::min(own[i], around) + renders_ * sums.blocks[i].rounding);
        }
    }

    bool varies(size_t block) const { return scatters_[block] > 0; }

    /// `sum` is over one side's renders.
    double score(size_t block, double sum) const {
        const double difference = std::max(std::abs(sum) * to_difference_ - sums_.blocks[block].allowance, 0.0);
        const double explained = difference * difference / (to_difference_ * scatters_[block]);
        return -(renders_ - 3) / 2 * std::log1p(-explained) - std::log(double(scatters_.size()));
    }

    /// The inverse of that.
    double sum_for(size_t block, double score) const {
        const double explained = -std::expm1(-(score + std::log(double(scatters_.size()))) * 2 / (renders_ - 3));
        const double difference = std::sqrt(std::max(explained, 1e-12) * to_difference_ * scatters_[block]);
        return (difference + sums_.blocks[block].allowance) / to_difference_;
    }

private:
    const SeedSums& sums_;
    double renders_, to_difference_ = 0;
    std::vector<double> scatters_;
};

/// Whether some `side` of the values add up to 1 or -1.
bool can_reach(std::vector<float> values, size_t side) {
    std::ranges::sort(values);
    return std::accumulate(values.begin(), values.begin() + ptrdiff_t(side), 0.0F) <= -1 ||
           std::accumulate(values.end() - ptrdiff_t(side), values.end(), 0.0F) >= 1;
}

double all_deals(size_t count_a, size_t count_b) {
    double ways = 1;
    for (const size_t half : {0, 1}) {
        const size_t a = count_in_half(half, 0, count_a), b = count_in_half(half, count_a, count_a + count_b);
        for (size_t k = 1; k <= a; ++k) ways = ways * double(b + k) / double(k);
    }
    return ways;
}

}  // namespace

double possible_deals(size_t count_a, size_t count_b) {
    const bool sides_can_swap = count_a == count_b && count_a % 2 == 0;
    return all_deals(count_a, count_b) / (sides_can_swap ? 2 : 1);
}

double true_deal_score(const SeedSums& sums, size_t count_a) {
    const Scoring scoring(sums, count_a);
    double best = -std::log(double(sums.blocks.size()));
    for (size_t i = 0; i < sums.blocks.size(); ++i) {
        double sum = 0;
        for (size_t k = 0; k < count_a; ++k) sum += sums.scores[k][i];
        if (scoring.varies(i)) best = std::max(best, scoring.score(i, sum));
    }
    return best;
}

Relabelling::Relabelling(size_t count_a, size_t count_b, double score, double false_alarm_rate)
    : count_a_(count_a), renders_(count_a + count_b), smaller_side_(std::min(count_a, count_b)), score_(score) {
    // A random choice of deals is as valid as all of them, if the true one is among it (Phipson and Smyth 2010).
    const double all = all_deals(count_a, count_b), enough = std::max(all_deals(8, 8), 4 / false_alarm_rate);
    deal_count_ = size_t(std::min(all, enough));
    std::array<std::vector<int>, 2> is_on_smaller_side;
    for (size_t k = 0; k < renders_; ++k)
        is_on_smaller_side[half_of(k)].push_back((k < count_a) == (count_a <= count_b));
    auto& [even, odd] = is_on_smaller_side;
    std::mt19937 random(1);
    for (size_t i = 0; i < deal_count_; ++i) {
        for (size_t k = 0; k < renders_; ++k) {
            if (is_on_smaller_side[half_of(k)][k / 2] != 0) deals_.push_back(uint16_t(k));
        }
        if (all > enough) {
            std::ranges::shuffle(even, random);
            std::ranges::shuffle(odd, random);
        } else if (!std::ranges::next_permutation(even).found) {
            std::ranges::next_permutation(odd);
        }
    }
}

void Relabelling::add(const SeedSums& sums) {
    constexpr double kTiesCount = 1.0001;  // The true deal too must reach its own score after rounding.
    const Scoring scoring(sums, count_a_);
    std::vector<float> block(renders_), rivals(renders_ * kBatch);
    size_t count = 0;
    for (size_t i = 0; i < sums.blocks.size(); ++i) {
        if (!scoring.varies(i)) continue;
        const double scale = kTiesCount / scoring.sum_for(i, score_);
        for (size_t k = 0; k < renders_; ++k) block[k] = float(sums.scores[k][i] * scale);
        if (!can_reach(block, smaller_side_)) continue;
        for (size_t k = 0; k < renders_; ++k) rivals[k * kBatch + count] = block[k];
        if (++count == kBatch) try_deals(rivals, std::exchange(count, 0));
    }
    if (count > 0) try_deals(rivals, count);
}

void Relabelling::try_deals(const std::vector<float>& rivals, size_t count) {
    std::array<float, kBatch> sums{};
    size_t kept = 0;
    for (size_t first = 0; first < deals_.size(); first += smaller_side_) {
        std::fill_n(sums.begin(), count, 0.0F);
        for (size_t k = first; k < first + smaller_side_; ++k) {
            const float* render = &rivals[deals_[k] * kBatch];
            for (size_t i = 0; i < count; ++i) sums[i] += render[i];
        }
        int reached = 0;
        for (size_t i = 0; i < count; ++i) reached |= int(std::abs(sums[i]) >= 1);
        for (size_t k = first; reached == 0 && k < first + smaller_side_; ++k) deals_[kept++] = deals_[k];
    }
    deals_.resize(kept);
}

double Relabelling::p_value() const {
    return std::max(1 - double(deals_.size()) / double(smaller_side_ * deal_count_), 1 / double(deal_count_));
}

}  // namespace glint
