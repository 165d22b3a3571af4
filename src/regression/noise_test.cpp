#include "regression/noise_test.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "image/ties.h"
#include "regression/block_sums.h"

namespace glint {
namespace {

constexpr size_t kMaxFindings = 5;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// The channel's samples, and the storage for those that the image does not hold.
class ChannelSource {
public:
    ChannelSource(const Image& image, const std::string& name) : image_(image), name_(name) {
        if (name != "A") return;
        const ImageChannel* alpha = image.find("A");
        alpha_ = alpha ? alpha->values : std::vector<float>(image.pixel_count(), 1);
        // No variance is stored for alpha, but samples between 0 and 1 can have no more than this.
        const std::vector<float>& counts = image.find("samples")->values;
        for (size_t i = 0; i < alpha_.size(); ++i) {
            alpha_variance_.push_back(saturate(alpha_[i] * (1 - alpha_[i])) * counts[i] / max(counts[i] - 1, 1.0F));
        }
    }

    ChannelSamples samples() const {
        if (name_ == "A") return {alpha_, alpha_variance_, image_.find("samples")->values};
        return {image_.find(name_)->values, image_.find("variance." + name_)->values, image_.find("samples")->values};
    }

private:
    const Image& image_;
    std::string name_;
    std::vector<float> alpha_, alpha_variance_;
};

struct Candidate {
    Finding finding;
    double log_p_value;  ///< Keeps the order where the p-value underflows.
};

bool overlap(const Finding& a, const Finding& b) {
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

double relative_change(const Finding& finding) {
    return std::abs(finding.mean_b - finding.mean_a) / (std::abs(finding.mean_a) + std::abs(finding.mean_b));
}

/// A block inside a more certain one is news only if the change is concentrated there.
bool repeats(const Finding& later, const Finding& earlier) {
    const bool is_smaller = later.width * uint64_t{later.height} < earlier.width * uint64_t{earlier.height};
    return overlap(later, earlier) && !(is_smaller && relative_change(later) > 3 * relative_change(earlier));
}

/// Tries every block of every size. The false-alarm rate is shared equally among the channels and block sizes, and
/// within each among its blocks (Bonferroni).
class Search {
public:
    Search(const Image& image, size_t channels, bool symmetric, double ties, double false_alarm_rate)
        : width_(image.width),
          height_(image.height),
          symmetric_(symmetric),
          ties_(ties),
          log_rate_(std::log(false_alarm_rate)) {
        const auto sizes = double(std::bit_width(std::bit_ceil(std::max(width_, height_))));
        constexpr double kSides = 2;
        const double bounds = symmetric ? 2 : 1;  // The spread is a second chance; Bennett bounds the same event.
        trials_per_block_ = kSides * bounds * double(channels) * sizes;
        result_.evidence.resize(image.pixel_count());
        result_.sensitivity = {kNever, kNever, kNever};
    }

    void add_channel(BlockGrid grid, const std::string& channel) {
        for (;; grid = grid.coarser()) {
            test_blocks(grid, channel);
            if (channel != "A") note_sensitivity(grid);
            if (grid.blocks.size() == 1) return;
        }
    }

    NoiseResult finish() {
        std::ranges::stable_sort(candidates_, {}, &Candidate::log_p_value);
        for (const Candidate& candidate : candidates_) {
            if (result_.findings.size() == kMaxFindings) break;
            const auto covers = [&](const Finding& earlier) { return repeats(candidate.finding, earlier); };
            if (std::ranges::none_of(result_.findings, covers)) result_.findings.push_back(candidate.finding);
        }
        return std::move(result_);
    }

private:
    double log_trials(const BlockGrid& grid) const { return std::log(trials_per_block_ * double(grid.blocks.size())); }
    double needed_evidence(const BlockGrid& grid) const { return log_trials(grid) - log_rate_; }
    /// Scales a block's variance.
    double ties_in(const BlockGrid& grid) const { return std::min(ties_, double(grid.block_size) * grid.block_size); }

    void test_blocks(const BlockGrid& grid, const std::string& channel) {
        const double needed = needed_evidence(grid);
        for (size_t i = 0; i < grid.blocks.size(); ++i) {
            const BlockSums& block = grid.blocks[i];
            const double evidence = block.evidence(symmetric_) / ties_in(grid);
            const double log_p_value = needed + log_rate_ - evidence;
            const uint32_t left = uint32_t(i % grid.columns) * grid.block_size;
            const uint32_t top = uint32_t(i / grid.columns) * grid.block_size;
            const uint32_t width = std::min(grid.block_size, width_ - left);
            const uint32_t height = std::min(grid.block_size, height_ - top);
            const double area = double(width) * height;
            const Finding finding{
                left, top, width, height, channel, block.plain_a / area, block.plain_b / area, std::exp(log_p_value)};
            result_.p_value = std::min(result_.p_value, finding.p_value);
            if (evidence > needed) candidates_.push_back({finding, log_p_value});
            if (grid.block_size <= kSensitivityBlock) paint(finding, float(evidence / needed));
        }
    }

    void paint(const Finding& block, float evidence) {
        for (size_t y = block.top; y < block.top + block.height; ++y) {
            for (size_t x = block.left; x < block.left + block.width; ++x) {
                result_.evidence[y * width_ + x] = max(result_.evidence[y * width_ + x], evidence);
            }
        }
    }

    void note_sensitivity(const BlockGrid& grid) {
        const auto note = [&](double& best) { best = std::min(best, median_detectable_change(grid)); };
        const bool whole = grid.blocks.size() == 1;
        if (grid.block_size == 1) note(result_.sensitivity.pixel);
        if (grid.block_size == kSensitivityBlock || (whole && grid.block_size < kSensitivityBlock)) {
            note(result_.sensitivity.block);
        }
        if (whole) note(result_.sensitivity.image);
    }

    /// Black blocks have no relative change, and are left out.
    double median_detectable_change(const BlockGrid& grid) const {
        const double needed = needed_evidence(grid) * ties_in(grid);
        std::vector<double> changes;
        for (const BlockSums& block : grid.blocks) {
            if (block.level > 0) changes.push_back(block.detectable_change(needed, symmetric_));
        }
        if (changes.empty()) return kNever;
        const auto middle = changes.begin() + std::ssize(changes) / 2;
        std::ranges::nth_element(changes, middle);
        return *middle;
    }

    uint32_t width_, height_;
    bool symmetric_;
    double ties_, log_rate_, trials_per_block_;
    std::vector<Candidate> candidates_;
    NoiseResult result_;
};

double rounding_error(const Image& image) { return image.precision == Precision::Half ? 0x1p-11 : 0; }

}  // namespace

bool has_variance(const Image& image) {
    return image.find("variance.R") && image.find("variance.G") && image.find("variance.B") && image.find("samples");
}

NoiseResult test_against_noise(const Image& a, const Image& b, const NoiseSettings& settings) {
    std::vector<std::string> names{"R", "G", "B"};
    if (is_transparent(a) || is_transparent(b)) names.emplace_back("A");
    const bool symmetric = a.find("samples")->values == b.find("samples")->values;
    const double tolerance = settings.tolerance + rounding_error(a) + rounding_error(b);
    Search search(a, names.size(), symmetric, std::max(tied_pixels(a), tied_pixels(b)), settings.false_alarm_rate);
    for (const std::string& name : names) {
        search.add_channel(
            pixel_sums(ChannelSource(a, name).samples(), ChannelSource(b, name).samples(), a.width, tolerance), name);
    }
    return search.finish();
}

}  // namespace glint
