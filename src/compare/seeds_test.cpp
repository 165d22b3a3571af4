#include "compare/seeds_test.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "compare/noise_test.h"
#include "compare/relabelling.h"
#include "compare/render_stack.h"

namespace glint {
namespace {

constexpr size_t kFewestOnASide = 3;  // For a mean in each half, and a variance.

/// Minus the logarithm of a bound on the chance that Student's t is this far from 0. It is close in the tails.
double t_evidence(double t_squared, double freedom) {
    const double explained = 1 / (1 + freedom / t_squared);
    return freedom / 2 * std::log1p(t_squared / freedom) +
           std::log(std::max(std::numbers::pi * freedom / 2 * explained, 1.0)) / 2;
}

/// The true difference, in standard errors, that reaches this evidence 19 times in 20.
double detectable_errors(double evidence, double freedom) {
    double low = 0, high = 1e6;
    for (int i = 0; i < 50; ++i) {
        const double t = (low + high) / 2;
        (t_evidence(t * t, freedom) < evidence ? low : high) = t;
    }
    constexpr double kNineteenInTwenty = 1.645;
    return high + kNineteenInTwenty * std::sqrt(1 + high * high / (2 * freedom));
}

/// One side's mean of each block in either half, and the variance of one of its renders.
struct Side {
    std::array<std::vector<double>, 2> means;
    std::vector<double> variances;
    double freedom, of_mean = 0;  ///< The share of that variance which is left in the mean of the two means.

    Side(const SeedSums& sums, size_t first, size_t end) : freedom(double(end - first) - 2) {
        std::vector<double> own(sums.blocks.size());
        for (const size_t half : {0, 1}) {
            const auto count = double(count_in_half(half, first, end));
            const size_t start = half_of(first) == half ? first : first + 1;
            of_mean += 0.25 / count;
            means[half].resize(own.size());
            for (size_t i = 0; i < own.size(); ++i) {
                double& mean = means[half][i];
                for (size_t k = start; k < end; k += 2) mean += sums.scores[k][i] / count;
                for (size_t k = start; k < end; k += 2) own[i] += std::pow(sums.scores[k][i] - mean, 2) / freedom;
            }
        }
        // A block much quieter than its neighbours may just have missed its bright samples, or one side of an edge.
        for (size_t i = 0; i < own.size(); ++i) {
            double variance = std::max(own[i], sums.blocks[i].rounding);
            for (const size_t radius : {1, 2}) {
                double around = 0, blocks = 0;
                sums.tiling.for_neighbours(i, radius, [&](size_t other) {
                    around += own[other];
                    ++blocks;
                });
                if (blocks > 0) variance = std::max(variance, around / blocks);
            }
            variances.push_back(variance);
        }
    }
};

struct Difference {
    double size, variance, freedom;
};

/// Welch (1947), with one more degree of freedom from how far the halves disagree.
Difference difference_in(const Side& a, const Side& b, size_t block) {
    constexpr double kLeast = 1e-12;  // Scores are in units of the noise, and there may be none.
    const double even = b.means[0][block] - a.means[0][block], odd = b.means[1][block] - a.means[1][block];
    const double of_a = a.variances[block] * a.of_mean + kLeast, of_b = b.variances[block] * b.of_mean + kLeast;
    const double freedom = std::pow(of_a + of_b, 2) / (of_a * of_a / a.freedom + of_b * of_b / b.freedom);
    return {std::abs(even + odd) / 2, (freedom * (of_a + of_b) + std::pow((even - odd) / 2, 2)) / (freedom + 1),
            freedom + 1};
}

void test_blocks(const SeedSums& sums, const SeededChannel& channel, double share, BlockSearch& findings) {
    const Side a(sums, 0, channel.count_a), b(sums, channel.count_a, channel.renders.size());
    const bool tells = is_color(channel.name) && BlockSearch::tells_sensitivity(sums.tiling);
    const double errors = tells ? detectable_errors(findings.needed_evidence(share), a.freedom + b.freedom + 1) : 0;
    std::vector<double> changes;
    for (size_t i = 0; i < sums.blocks.size(); ++i) {
        const SeedSums::Block& block = sums.blocks[i];
        const auto [size, variance, freedom] = difference_in(a, b, i);
        const double excess = size - block.allowance;
        const double evidence = excess > 0 ? t_evidence(excess * excess / variance, freedom) : 0;
        findings.add(sums.tiling, i, channel.name, {evidence, share, block.plain_a, block.plain_b});
        if (!tells || block.level == 0) continue;
        changes.push_back(errors * std::sqrt(variance) / block.level + channel.tolerance);
    }
    findings.add_sensitivity(sums.tiling, std::move(changes));
}

double mean_magnitude(const Image& image, const Layer& layer) {
    double sum = 0;
    for (const std::string& name : layer.channels) {
        for (const float value : image.find(name)->values) sum += is_finite(value) ? std::abs(value) : 0;
    }
    return sum / double(layer.channels.size() * image.pixel_count());
}

std::vector<SeededChannel> seeded_channels(const Image& a, const Image& b, const ChosenChannels& chosen,
                                           double tolerance) {
    const Precision precision_a = render_precision(a), precision_b = render_precision(b);
    std::vector<SeededChannel> channels;
    const auto add = [&](const std::string& name, double least_level) {
        SeededChannel channel{name,
                              stacked_channel(a, name),
                              stacked_renders(a),
                              tolerance,
                              rounding_error(precision_a) + rounding_error(precision_b),
                              least_level,
                              precision_a == Precision::Integer || precision_b == Precision::Integer};
        std::ranges::copy(stacked_channel(b, name), std::back_inserter(channel.renders));
        // One that never varies, as alpha often does not, need take no share of the false alarms.
        const auto varies = [&](std::span<const float> render) {
            return !std::ranges::equal(render, channel.renders[0]);
        };
        if (is_color(name) || std::ranges::any_of(channel.renders, varies)) channels.push_back(std::move(channel));
    };
    for (const std::string& name : chosen.picture) add(name, 0);
    for (const Layer& layer : chosen.layers) {
        const double least_level = layer.is_light() ? 0 : mean_magnitude(a, layer);
        for (const std::string& name : layer.channels) add(name, least_level);
    }
    return channels;
}

/// The mean of the colours in each render, or none if no colour is chosen.
std::vector<std::vector<float>> grey_renders(const std::vector<SeededChannel>& channels) {
    const auto colors = float(std::ranges::count_if(channels, is_color, &SeededChannel::name));
    std::vector<std::vector<float>> greys;
    for (const SeededChannel& channel : channels) {
        if (!is_color(channel.name)) continue;
        greys.resize(channel.renders.size(), std::vector<float>(channel.renders[0].size()));
        for (size_t k = 0; k < greys.size(); ++k) {
            for (size_t i = 0; i < greys[k].size(); ++i) greys[k][i] += channel.renders[k][i] / colors;
        }
    }
    return greys;
}

void add_rare_paths(std::vector<SeededChannel>& channels, const std::vector<std::vector<float>>& greys) {
    constexpr double kShareOfRarePaths = 0.25;
    for (SeededChannel& channel : channels) channel.share = (1 - kShareOfRarePaths) / double(channels.size());
    if (greys.empty()) return;
    SeededChannel grey = channels.front();
    grey.name = "RGB";
    grey.renders.assign(greys.begin(), greys.end());
    grey.weighing = Weighing::ByLevel;
    grey.share = kShareOfRarePaths;
    channels.push_back(std::move(grey));
}

/// Visits the sums in each tiling, with its share of the false-alarm rate.
template <class Visit>
void for_each_tiling(const SeededChannel& channel, const Tiling& pixels, const Subject& subject, const Visit& visit) {
    const bool by_noise = channel.weighing == Weighing::ByNoise;
    // An object in the middle of the picture is cut in four by the blocks of its size, but not by the shifted ones.
    const auto is_shifted_too = [&](const Tiling& tiling) {
        return by_noise && tiling.size >= 4 && tiling.count() > 1;
    };
    for (SeedSums sums(channel, pixels, subject);; sums = sums.coarser()) {
        // Rare paths are few, so the whole image has half of their share, its quarters a sixth, and so on.
        const double from_top = sums.tiling.levels();
        const double share = channel.share / (by_noise ? pixels.levels() : from_top * (from_top + 1));
        visit(channel, sums, is_shifted_too(sums.tiling) ? share / 2 : share);
        if (sums.blocks.size() == 1) return;
        if (is_shifted_too(sums.tiling.coarser())) visit(channel, sums.coarser(/*shifted=*/true), share / 2);
    }
}

void check_counts(size_t count_a, size_t count_b, double rate) {
    if (rate < kLeastRateOfSeeds) {
        throw InputError(fmt::format("seeds cannot be judged at a false-alarm rate below {}, and this one is {:.2g}",
                                     kLeastRateOfSeeds, rate));
    }
    if (std::min(count_a, count_b) >= kFewestOnASide && possible_deals(count_a, count_b) * rate >= 1) return;
    throw InputError(fmt::format(
        "{} and {} renders cannot show a change at a false-alarm rate of {:.2g}; that takes {} on each side", count_a,
        count_b, rate, fewest_seeds(rate)));
}

void overrule(NoiseResult& result, double p_value, double rate) {
    result.p_value = std::max(result.p_value, p_value);
    for (Finding& finding : result.findings) finding.p_value = std::max(finding.p_value, p_value);
    if (p_value <= rate * (1 + 1e-9)) return;
    result.findings.clear();
    for (float& evidence : result.evidence) evidence = std::min(evidence, 0.9F);
}

}  // namespace

size_t fewest_seeds(double false_alarm_rate) {
    size_t count = kFewestOnASide;
    while (possible_deals(count, count) * false_alarm_rate < 1) ++count;
    return count;
}

NoiseResult test_seeds(const Image& a, const Image& b, const ChosenChannels& chosen, const NoiseSettings& settings,
                       const Subject& subject) {
    const size_t count_a = stacked_renders(a), count_b = stacked_renders(b);
    check_counts(count_a, count_b, settings.false_alarm_rate);
    std::vector<SeededChannel> channels = seeded_channels(a, b, chosen, settings.tolerance);
    const std::vector<std::vector<float>> greys = grey_renders(channels);
    add_rare_paths(channels, greys);
    const Tiling pixels{a.width, a.height};
    const auto for_all_sums = [&](const auto& visit) {
        for (const SeededChannel& channel : channels) for_each_tiling(channel, pixels, subject, visit);
    };

    BlockSearch findings(pixels, settings.false_alarm_rate);
    double score = -kNever;
    for_all_sums([&](const SeededChannel& channel, const SeedSums& sums, double share) {
        test_blocks(sums, channel, share / double(sums.blocks.size()), findings);
        score = std::max(score, true_deal_score(sums, count_a));
    });
    NoiseResult result = std::move(findings).finish();
    result.sensitivity.subject_share = subject.share();
    if (result.findings.empty()) return result;

    // Student's tails are those of Gaussian noise, so a finding stands only if a test without that assumption agrees.
    Relabelling relabelling(count_a, count_b, score, settings.false_alarm_rate);
    for_all_sums([&](const SeededChannel&, const SeedSums& sums, double) { relabelling.add(sums); });
    overrule(result, relabelling.p_value(), settings.false_alarm_rate);
    return result;
}

std::vector<float> variance_between_renders(const Image& stack) {
    const std::vector<float>& means = stack.find("G")->values;
    const auto renders = stacked_channel(stack, "G");
    std::vector<float> variances(means.size());
    for (const std::span<const float> render : renders) {
        for (size_t i = 0; i < means.size(); ++i) variances[i] += sqr(render[i] - means[i]) / float(renders.size());
    }
    return variances;
}

}  // namespace glint
