#include "compare/seeds_test.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "compare/noise_test.h"
#include "compare/relabelling.h"
#include "compare/render_stack.h"

namespace glint {
namespace {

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

/// One side's mean of each block, and the variance of one of its renders.
struct Side {
    double count;
    std::vector<double> means, variances;

    Side(const SeedSums& sums, size_t first, size_t renders) : count(double(renders)), means(sums.blocks.size()) {
        const std::span scores(&sums.scores[first], renders);
        std::vector<double> own(means.size()), around;
        for (size_t i = 0; i < own.size(); ++i) {
            for (const auto& score : scores) means[i] += score[i] / count;
            for (const auto& score : scores) own[i] += std::pow(score[i] - means[i], 2) / std::max(count - 1, 1.0);
        }
        // A block much quieter than its neighbours may just have missed its bright samples.
        for (size_t i = 0; i < own.size(); ++i) {
            around.clear();
            sums.tiling.for_neighbours(i, 1, [&](size_t other) { around.push_back(own[other]); });
            variances.push_back(std::max({own[i], median(around), sums.blocks[i].rounding}));
        }
    }
};

struct StandardError {
    double square, freedom;
};

/// Welch (1947). A lone render is taken to be as noisy as the others.
StandardError standard_error(const Side& a, const Side& b, size_t block) {
    constexpr double kLeast = 1e-12;  // Scores are in units of the noise, and there may be none.
    const double of_a = a.variances[block] / a.count + kLeast, of_b = b.variances[block] / b.count + kLeast;
    if (a.count == 1) return {of_b * (b.count + 1), b.count - 1};
    if (b.count == 1) return {of_a * (a.count + 1), a.count - 1};
    return {of_a + of_b, std::pow(of_a + of_b, 2) / (of_a * of_a / (a.count - 1) + of_b * of_b / (b.count - 1))};
}

void test_blocks(const SeedSums& sums, const SeededChannel& channel, double share, BlockSearch& findings) {
    const Side a(sums, 0, channel.count_a), b(sums, channel.count_a, channel.count_b());
    const bool tells = is_color(channel.name) && BlockSearch::tells_sensitivity(sums.tiling);
    const double errors = tells ? detectable_errors(findings.needed_evidence(share), a.count + b.count - 2) : 0;
    std::vector<double> changes;
    for (size_t i = 0; i < sums.blocks.size(); ++i) {
        const SeedSums::Block& block = sums.blocks[i];
        const StandardError error = standard_error(a, b, i);
        const double excess = std::abs(b.means[i] - a.means[i]) - block.allowance;
        const double evidence = excess > 0 ? t_evidence(excess * excess / error.square, error.freedom) : 0;
        findings.add(sums.tiling, i, channel.name, {evidence, share, block.plain_a, block.plain_b});
        if (!tells || block.level == 0) continue;
        changes.push_back(errors * std::sqrt(error.square) / block.level + channel.tolerance);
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
                              tolerance + rounding_error(precision_a) + rounding_error(precision_b),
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

void check_counts(size_t count_a, size_t count_b, double rate) {
    if (rate < kLeastRateOfSeeds) {
        throw InputError(fmt::format("seeds cannot be judged at a false-alarm rate below {}, and this one is {:.2g}",
                                     kLeastRateOfSeeds, rate));
    }
    if (count_a + count_b > 3 && possible_deals(count_a, count_b) * rate >= 1) return;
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
    size_t count = 2;
    while (possible_deals(count, count) * false_alarm_rate < 1) ++count;
    return count;
}

NoiseResult test_seeds(const Image& a, const Image& b, const ChosenChannels& chosen, const NoiseSettings& settings,
                       const Subject& subject) {
    const size_t count_a = stacked_renders(a), count_b = stacked_renders(b);
    check_counts(count_a, count_b, settings.false_alarm_rate);
    const std::vector<SeededChannel> channels = seeded_channels(a, b, chosen, settings.tolerance);
    const Tiling pixels{a.width, a.height};
    const auto for_all_sums = [&](const auto& visit) {
        for (const SeededChannel& channel : channels) {
            SeedSums sums(channel, pixels, subject);
            do {
                visit(channel, sums);
            } while (sums.coarsen());
        }
    };

    BlockSearch findings(pixels, settings.false_alarm_rate);
    double score = -kNever;
    for_all_sums([&](const SeededChannel& channel, const SeedSums& sums) {
        const double trials = double(channels.size()) * pixels.levels() * double(sums.blocks.size());
        test_blocks(sums, channel, 1 / trials, findings);
        score = std::max(score, true_deal_score(sums, count_a));
    });
    NoiseResult result = std::move(findings).finish();
    result.sensitivity.subject_share = subject.share();
    if (result.findings.empty()) return result;

    // Student's tails are those of Gaussian noise, so a finding stands only if a test without that assumption agrees.
    Relabelling relabelling(count_a, count_b, score, settings.false_alarm_rate);
    for_all_sums([&](const SeededChannel&, const SeedSums& sums) { relabelling.add(sums); });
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
