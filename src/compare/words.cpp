#include "compare/words.h"

#include <fmt/format.h>

#include <cmath>

namespace glint {
namespace {

std::string percent(double share) {
    return std::abs(share) >= 1 ? fmt::format("{:.0f}%", 100 * share) : fmt::format("{:.3g}%", 100 * share);
}

std::string chance(double p_value) { return p_value < 1e-30 ? "p < 1e-30" : fmt::format("p = {:.2g}", p_value); }

std::string describe(const Region& region) {
    if (region.area() == 1) return fmt::format("pixel ({}, {})", region.left, region.top);
    return fmt::format("{}x{} pixels at ({}, {})", region.width, region.height, region.left, region.top);
}

std::string describe(const Finding& finding, const Comparison& comparison) {
    const bool whole = finding.width == comparison.width && finding.height == comparison.height;
    const double change = (finding.mean_b - finding.mean_a) / std::abs(finding.mean_a);
    const std::string by = std::isfinite(change) ? fmt::format("{}{}, ", change > 0 ? "+" : "", percent(change)) : "";
    return fmt::format("{}: {} went from {:.5g} to {:.5g} ({}{})", whole ? "the whole image" : describe(finding),
                       finding.channel, finding.mean_a, finding.mean_b, by, chance(finding.p_value));
}

std::string describe(const Sensitivity& sensitivity) {
    constexpr double kNearlyAll = 0.95;
    const bool has_backdrop = sensitivity.subject_share < kNearlyAll;
    std::vector<std::string> parts;
    const auto add = [&](double change, std::string_view where) {
        if (change < 1) parts.push_back(fmt::format("{:.2g}% {}", 100 * change, where));
    };
    add(sensitivity.image, has_backdrop ? "over all of it" : "over the whole image");
    add(sensitivity.block, fmt::format("in a typical {0}x{0} block", kSensitivityBlock));
    add(sensitivity.pixel, "in a typical pixel");
    if (parts.empty()) return "too dark, small or noisy to show even a doubling of brightness";
    const std::string of =
        has_backdrop ? fmt::format("in the object ({:.2g}% of the image), ", 100 * sensitivity.subject_share) : "";
    return fmt::format("{}could have seen a change of {}", of, fmt::join(parts, ", "));
}

std::string verdict_of_pixels(const Comparison& comparison) {
    const PixelLimits& limits = comparison.limits;
    const double share = double(comparison.unequal_pixels) / (double(comparison.width) * comparison.height);
    const std::string hard = limits.hard_fail ? fmt::format("; none may be over {:g}", *limits.hard_fail) : "";
    return fmt::format("{} ({} pixels, or {}, are over {:g}, and {:g}% may be{})",
                       comparison.differ ? "differ" : "agree", comparison.unequal_pixels, percent(share),
                       limits.of_pixel(), limits.fail_percent.value_or(0), hard);
}

}  // namespace

std::string figures(const PlainResult& plain) {
    std::string mean =
        fmt::format("{} {:.4g}, threshold {:.4g}", info(plain.metric).label, plain.value, plain.threshold);
    if (!plain.region_threshold) return mean;
    return fmt::format("{}; worst region {:.3g}, threshold {:.3g}", mean, plain.worst.flip, *plain.region_threshold);
}

std::string verdict(const Comparison& comparison) {
    if (comparison.method == Method::Exact) {
        if (!comparison.differ) return "are equal bit for bit";
        if (comparison.unequal_pixels == 0) return "have different channels";
        return fmt::format("differ in {} of {} pixels", comparison.unequal_pixels,
                           size_t{comparison.width} * comparison.height);
    }
    if (!comparison.faults.empty()) return "differ";
    if (comparison.method == Method::Pixels) return verdict_of_pixels(comparison);
    if (comparison.method == Method::Metric) {
        if (comparison.plain.only_dither) return "agree but for their dither";
        return fmt::format("{} ({})",
                           comparison.seems_noise ? "differ, but it seems only by noise"
                           : comparison.differ    ? "differ"
                                                  : "agree",
                           figures(comparison.plain));
    }
    const std::string renders = comparison.method == Method::Seeds
                                    ? fmt::format("{} and {} renders, ", comparison.renders_a, comparison.renders_b)
                                    : "";
    return fmt::format("{} their noise ({}{}, false-alarm rate {})",
                       comparison.differ ? "differ by more than" : "agree within", renders,
                       chance(comparison.noise.p_value), percent(comparison.noise_settings.false_alarm_rate));
}

std::vector<std::string> details(const Comparison& comparison) {
    std::vector<std::string> lines = comparison.faults;
    for (const Finding& finding : comparison.noise.findings) lines.push_back(describe(finding, comparison));
    if (comparison.is_statistical()) lines.push_back(describe(comparison.noise.sensitivity));
    if (comparison.seems_noise) {
        lines.emplace_back(
            "noise can also hide a change. For a sound verdict, compare EXR files that have variance "
            "(--aov variance), or several renders of each image with other seeds (--seeds)");
    }
    if (const WorstRegion& worst = comparison.plain.worst; worst.flip > 0) {
        lines.push_back(fmt::format("the worst region is {}, with FLIP {:.3g}", describe(worst), worst.flip));
    }
    if (const PixelErrors& errors = comparison.errors; errors.largest > 0) {
        lines.push_back(fmt::format("the largest error is {:.6g}, in {} at ({}, {})", errors.largest, errors.channel,
                                    errors.x, errors.y));
    }
    const Metrics& metrics = comparison.metrics;
    lines.push_back(fmt::format("RMSE {:.4g}, relative MSE {:.4g}, PSNR {:.2f} dB, FLIP {:.4g}", metrics.rmse,
                                metrics.relative_mse, metrics.psnr, metrics.flip));
    return lines;
}

std::string listed(const std::vector<std::string>& items, size_t most) {
    const size_t shown = std::min(items.size(), most);
    const std::string text = fmt::format("{}", fmt::join(items.begin(), items.begin() + ptrdiff_t(shown), ", "));
    return shown < items.size() ? fmt::format("{} and {} more", text, items.size() - shown) : text;
}

}  // namespace glint
