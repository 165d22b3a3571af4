// Judges pictures of whose noise nothing is known, by a metric's mean and by their worst region.
#pragma once

#include <optional>

#include "compare/channels.h"
#include "compare/metrics.h"
#include "compare/tiling.h"

namespace glint {

inline constexpr uint32_t kRegionSide = 4;
inline constexpr double kDefaultRegionThreshold = 0.025;  ///< About one pixel that is 10 steps of 8 bits away.

struct PlainSettings {
    std::optional<Metric> metric;
    std::optional<double> threshold;
    std::optional<double> region_threshold;  ///< For the mean FLIP of any square of kRegionSide.

    bool any() const { return names_metric() || region_threshold; }
    /// Then only what is named decides.
    bool names_metric() const { return metric || threshold; }
};

struct WorstRegion : Region {
    double flip = 0;
};

struct PlainResult {
    Metric metric = Metric::Flip;
    double value = 0, threshold = 0;
    std::optional<double> region_threshold;
    WorstRegion worst;
    bool only_dither = false;  ///< That passes, unless a limit was named.
    bool differ = false;
};

/// `metrics` are those of the two images.
PlainResult judge_plain(const Image& a, const Image& b, const Metrics& metrics, const PlainSettings& settings);

/// Whether the differences are spread about, change sign from place to place, and add up nowhere.
bool seems_noise(const Image& a, const Image& b);

/// Pairs of pictures that show all of a layer. Numbers that are no colours are scaled to span black to white.
std::vector<std::pair<Image, Image>> layer_pictures(const Image& a, const Image& b, const Layer& layer);

}  // namespace glint
