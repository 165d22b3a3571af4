// What a statistical test of two images finds, block by block.
#pragma once

#include <limits>
#include <string>

#include "compare/tiling.h"

namespace glint {

struct NoiseSettings {
    double false_alarm_rate = 0.01;
    double tolerance = 1e-4;  ///< A relative change that is let pass however certain it is: rounding, on any device.
};

/// A block in which the images differ.
struct Finding : Region {
    std::string channel;    ///< The one with the strongest evidence.
    double mean_a, mean_b;  ///< Of that channel over the block.
    double p_value;         ///< Allows for all the blocks that were tried.
};

inline constexpr double kNever = std::numeric_limits<double>::infinity();
inline constexpr uint32_t kSensitivityBlock = 8;

/// The smallest relative change of the subject's brightness that would be found 19 times in 20; kNever if there is
/// none.
struct Sensitivity {
    /// In its median pixel, its median block of kSensitivityBlock, and all of it.
    double pixel = kNever, block = kNever, image = kNever;
    double subject_share = 1;  ///< Of the pixels.
};

struct NoiseResult {
    double p_value = 1;             ///< At most this share of pairs that differ only by noise would look so unlike.
    std::vector<Finding> findings;  ///< The most certain first. Empty if the images agree.
    Sensitivity sensitivity;
    std::vector<float> evidence;  ///< Per pixel, the most in any small block around it. 1 is a finding's threshold.
};

/// The test of one block.
struct Trial {
    double evidence;  ///< Noise alone gives this much with a chance of at most exp(-evidence).
    double share;     ///< Of the false-alarm rate. Those of all trials add up to 1 at most (Bonferroni).
    double sum_a, sum_b;
};

/// Collects trials, and keeps the few that tell most.
class BlockSearch {
public:
    BlockSearch(const Tiling& pixels, double false_alarm_rate);

    /// The evidence with which a trial of this share is a finding.
    double needed_evidence(double share) const;
    void add(const Tiling& tiling, size_t block, const std::string& channel, const Trial& trial);

    static bool tells_sensitivity(const Tiling& tiling);
    /// Takes the detectable change of each block that shows the subject, in one channel.
    void add_sensitivity(const Tiling& tiling, std::vector<double> changes);

    NoiseResult finish() &&;

private:
    struct Candidate {
        Finding finding;
        double log_p_value;  ///< Keeps the order where the p-value underflows.
    };

    double log_rate_;
    std::vector<Candidate> candidates_;
    NoiseResult result_;
};

}  // namespace glint
