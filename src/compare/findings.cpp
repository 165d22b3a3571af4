#include "compare/findings.h"

#include <cmath>

namespace glint {
namespace {

constexpr size_t kMaxFindings = 5;

bool overlap(const Region& a, const Region& b) {
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

double relative_change(const Finding& finding) {
    return std::abs(finding.mean_b - finding.mean_a) / (std::abs(finding.mean_a) + std::abs(finding.mean_b));
}

/// A block inside a more certain one is news only if the change is concentrated there.
bool repeats(const Finding& later, const Finding& earlier) {
    return overlap(later, earlier) &&
           !(later.area() < earlier.area() && relative_change(later) > 3 * relative_change(earlier));
}

}  // namespace

BlockSearch::BlockSearch(const Tiling& pixels, double false_alarm_rate) : log_rate_(std::log(false_alarm_rate)) {
    result_.evidence.resize(pixels.count());
}

double BlockSearch::needed_evidence(double share) const { return -std::log(share) - log_rate_; }

void BlockSearch::add(const Tiling& tiling, size_t block, const std::string& channel, const Trial& trial) {
    if (trial.evidence <= 0) return;
    const double needed = needed_evidence(trial.share), log_p_value = needed + log_rate_ - trial.evidence;
    const Region region = tiling.region(block);
    const double p_value = log_p_value < 0 ? std::exp(log_p_value) : 1;
    result_.p_value = std::min(result_.p_value, p_value);
    if (trial.evidence > needed) {
        const Finding finding{region, channel, trial.sum_a / region.area(), trial.sum_b / region.area(), p_value};
        candidates_.push_back({finding, log_p_value});
    }
    for (size_t y = region.top; tiling.size <= kSensitivityBlock && y < region.top + region.height; ++y) {
        for (size_t x = region.left; x < region.left + region.width; ++x) {
            float& painted = result_.evidence[y * tiling.width + x];
            painted = std::max(painted, float(trial.evidence / needed));
        }
    }
}

bool BlockSearch::tells_sensitivity(const Tiling& tiling) {
    return tiling.size == 1 || tiling.size == kSensitivityBlock || tiling.count() == 1;
}

void BlockSearch::add_sensitivity(const Tiling& tiling, std::vector<double> changes) {
    if (changes.empty()) return;
    const double typical = median(changes);
    const auto note = [typical](double& best) { best = std::min(best, typical); };
    const bool whole = tiling.count() == 1;
    if (tiling.size == 1) note(result_.sensitivity.pixel);
    if (tiling.size == kSensitivityBlock || (whole && tiling.size < kSensitivityBlock)) note(result_.sensitivity.block);
    if (whole) note(result_.sensitivity.image);
}

NoiseResult BlockSearch::finish() && {
    std::ranges::stable_sort(candidates_, {}, &Candidate::log_p_value);
    for (const Candidate& candidate : candidates_) {
        if (result_.findings.size() == kMaxFindings) break;
        const auto covers = [&](const Finding& earlier) { return repeats(candidate.finding, earlier); };
        if (std::ranges::none_of(result_.findings, covers)) result_.findings.push_back(candidate.finding);
    }
    return std::move(result_);
}

}  // namespace glint
