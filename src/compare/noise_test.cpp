#include "compare/noise_test.h"

#include "compare/block_sums.h"
#include "compare/rare_paths.h"
#include "image/ties.h"

namespace glint {
namespace {

/// Of the false-alarm rate. Layers, however many, never take more than half from the picture.
constexpr double kShareOfLayers = 0.5, kShareOfRarePaths = 0.25;

ChannelSamples color_samples(const Image& image, const std::string& name) {
    return {image.find(name)->values, image.find("variance." + name)->values, image.find("samples")->values};
}

NoisyChannel::Side alpha_of(const Image& image) {
    const ImageChannel* alpha = image.find("A");
    const std::vector<float> means = alpha ? alpha->values : std::vector<float>(image.pixel_count(), 1);
    return {means, variance_of_unit_samples(means, image.find("samples")->values)};
}

/// Tries every block of every size. A channel's share of the false-alarm rate is split equally among the block sizes,
/// and within each among its blocks.
class Search {
public:
    Search(const Image& a, const Image& b, const NoiseSettings& settings, const Subject& subject)
        : counts_a_(a.find("samples")->values),
          counts_b_(b.find("samples")->values),
          pixels_{a.width, a.height},
          subject_(subject),
          symmetric_(counts_a_ == counts_b_),
          ties_(std::max(tied_pixels(a), tied_pixels(b))),
          tolerance_(settings.tolerance + rounding_error(a.precision) + rounding_error(b.precision)),
          findings_(pixels_, settings.false_alarm_rate) {}

    void add_color(const ChannelPair& color, const std::string& name, double share) { add(color, name, share, true); }

    void add_layer(const NoisyChannel& layer, double share) {
        const ChannelPair pair{{layer.a.mean, layer.a.variance, counts_a_},
                               {layer.b.mean, layer.b.variance, counts_b_},
                               layer.least_level};
        add(pair, layer.name, share, false);
    }

    void add_rare_paths(std::span<const ChannelPair> colors, double share) {
        find_lost_rare_paths(colors, pixels_, {tolerance_, ties_, symmetric_, share}, findings_);
    }

    NoiseResult finish() && { return std::move(findings_).finish(); }

private:
    void add(const ChannelPair& channel, const std::string& name, double share, bool is_color) {
        constexpr double kSides = 2;
        const double bounds = symmetric_ ? 2 : 1;  // The spread is a second chance; Bennett bounds the same event.
        const double of_level = share / (kSides * bounds * pixels_.levels());
        std::vector<BlockSums> blocks = pixel_sums(channel, pixels_.width, tolerance_, subject_);
        for (Tiling tiling = pixels_;; tiling = tiling.coarser()) {
            const double of_block = of_level / double(blocks.size());
            const double ties = std::min(ties_, double(tiling.size) * tiling.size);  // Scales a block's variance.
            for (size_t i = 0; i < blocks.size(); ++i) {
                const BlockSums& block = blocks[i];
                findings_.add(tiling, i, name,
                              {block.evidence(symmetric_) / ties, of_block, block.plain_a, block.plain_b});
            }
            if (is_color && BlockSearch::tells_sensitivity(tiling)) {
                findings_.add_sensitivity(tiling,
                                          detectable_changes(blocks, findings_.needed_evidence(of_block) * ties));
            }
            if (blocks.size() == 1) return;
            blocks = tiling.merged(blocks);
        }
    }

    /// Black blocks have no relative change, and are left out.
    std::vector<double> detectable_changes(const std::vector<BlockSums>& blocks, double needed) const {
        std::vector<double> changes;
        for (const BlockSums& block : blocks) {
            if (block.level > 0) changes.push_back(block.detectable_change(needed, symmetric_));
        }
        return changes;
    }

    const std::vector<float>&counts_a_, &counts_b_;
    Tiling pixels_;
    const Subject& subject_;
    bool symmetric_;
    double ties_, tolerance_;
    BlockSearch findings_;
};

}  // namespace

bool has_variance(const Image& image) {
    return image.find("variance.R") && image.find("variance.G") && image.find("variance.B") && image.find("samples");
}

std::vector<float> variance_of_unit_samples(const std::vector<float>& means, const std::vector<float>& counts) {
    std::vector<float> variances(means.size());
    for (size_t i = 0; i < means.size(); ++i) {
        variances[i] = saturate(means[i] * (1 - means[i])) * counts[i] / max(counts[i] - 1, 1.0F);
    }
    return variances;
}

NoiseResult test_against_noise(const Image& a, const Image& b, const NoiseSettings& settings, const Subject& subject,
                               std::span<const NoisyChannel> layers) {
    const bool has_alpha = is_transparent(a) || is_transparent(b);
    const double of_picture = layers.empty() ? 1 : 1 - kShareOfLayers;
    const double of_channel = of_picture * (1 - kShareOfRarePaths) / (has_alpha ? 4 : 3);
    Search search(a, b, settings, subject);
    std::vector<ChannelPair> colors;
    for (const std::string name : {"R", "G", "B"}) {
        search.add_color(colors.emplace_back(color_samples(a, name), color_samples(b, name)), name, of_channel);
    }
    if (has_alpha) search.add_layer({"A", alpha_of(a), alpha_of(b)}, of_channel);
    search.add_rare_paths(colors, of_picture * kShareOfRarePaths);
    for (const NoisyChannel& layer : layers) search.add_layer(layer, kShareOfLayers / double(layers.size()));
    NoiseResult result = std::move(search).finish();
    result.sensitivity.subject_share = subject.share();
    return result;
}

}  // namespace glint
