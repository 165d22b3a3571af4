// Fits a guide's lobes by merging clusters of directions, always the two whose union explains them least worse.
#pragma once

#include "kernels/learning/guide.h"
#include "kernels/learning/sums.h"
#include "kernels/math/elementary.h"

namespace glint {

/// A lobe's sharpness is this over the mean of 1 - cos within its cluster.
inline constexpr float kSharpnessBySpread = 0.85F;

struct DirectionCluster {
    float weight, weight_square;
    Vec3 direction;  ///< This and the nearness are sums, by weight.
    float nearness;

    GLINT_HD DirectionCluster operator+(const DirectionCluster& other) const {
        return {weight + other.weight, weight_square + other.weight_square, direction + other.direction,
                nearness + other.nearness};
    }

    /// The mean of 1 - cos. One path alone would give 0, so a cluster that few paths make up is taken to be wider.
    GLINT_HD float spread() const {
        const float doubt = min(quotient(weight_square, sqr(weight)), 1.0F);
        return max(1 - quotient(root(length_squared(direction)), weight), 0.0F) + 0.05F * doubt + 1e-4F;
    }

    /// The negative logarithm of its directions' likelihood, but for a constant.
    GLINT_HD float surprise() const { return weight * logarithm(quotient(spread(), weight)); }
};

class DirectionClusters {
public:
    GLINT_HD void add(const DirectionCluster& cluster) {
        if (!(cluster.weight > 1e-6F)) return;
        surprises_[count_] = cluster.surprise();
        clusters_[count_++] = cluster;
    }

    GLINT_HD DirectionCluster total() const {
        DirectionCluster sum{};
        for (uint32_t i = 0; i < count_; ++i) sum = sum + clusters_[i];
        return sum;
    }

    GLINT_HD void merge_into(Guide& guide) {
        while (count_ > Guide::kLobes) merge_nearest();
        const float weight = total().weight;
        for (uint32_t i = 0; i < Guide::kLobes; ++i) {
            if (i >= count_) {
                guide.lobes[i] = {{0, 0, 1}, 0, 0, 0};
                continue;
            }
            const DirectionCluster& cluster = clusters_[i];
            guide.lobes[i] = {normalize_or(cluster.direction, {0, 0, 1}),
                              guide.radius > 0 ? cluster.nearness / cluster.weight / guide.radius : 0,
                              kSharpnessBySpread * max(1 / cluster.spread() - 1, 0.0F), cluster.weight / weight};
        }
    }

private:
    static constexpr uint32_t kMost = CellSums::kDirections + Guide::kLobes;

    GLINT_HD void merge_nearest() {
        uint32_t kept = 0, dropped = 1;
        float least = kInfinity;
        GLINT_NO_UNROLL
        for (uint32_t i = 0; i < count_; ++i) {
            GLINT_NO_UNROLL
            for (uint32_t j = i + 1; j < count_; ++j) {
                const float loss = (clusters_[i] + clusters_[j]).surprise() - surprises_[i] - surprises_[j];
                if (!(loss < least)) continue;
                least = loss;
                kept = i;
                dropped = j;
            }
        }
        clusters_[kept] = clusters_[kept] + clusters_[dropped];
        surprises_[kept] = clusters_[kept].surprise();
        clusters_[dropped] = clusters_[--count_];
        surprises_[dropped] = surprises_[count_];
    }

    DirectionCluster clusters_[kMost];
    float surprises_[kMost];
    uint32_t count_ = 0;
};

/// `guide` has its pivot and radius. The parent's lobes count for a few of its own paths.
GLINT_HD void fit_guide(const CellSums& sums, const Guide& parent, Guide& guide) {
    DirectionClusters clusters;
    GLINT_NO_UNROLL
    for (const DirectionSums& bin : sums.directions) {
        clusters.add({bin.weight.value(),
                      bin.weight_square.value(),
                      {bin.direction[0].value(), bin.direction[1].value(), bin.direction[2].value()},
                      bin.nearness.value()});
    }
    const DirectionCluster own = clusters.total();
    constexpr float kInheritedPaths = 6;
    const float typical_path = max(own.weight_square / own.weight, own.weight / 256);
    const float inherited = own.weight > 0 ? kInheritedPaths * typical_path : 1;
    GLINT_NO_UNROLL
    for (const GuideLobe& lobe : parent.lobes) {
        const AimedLobe aimed = aimed_from(guide.pivot, lobe, parent.pivot);
        const float weight = inherited * lobe.weight;
        const float spread = 1 / (1 + aimed.sharpness / kSharpnessBySpread);
        clusters.add({weight, 0, aimed.axis * (weight * (1 - spread)),
                      weight * min(lobe.inverse_distance * guide.radius, 1.0F)});
    }
    clusters.merge_into(guide);
}

}  // namespace glint
