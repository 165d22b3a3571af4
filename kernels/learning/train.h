// From finished training paths to the sums of their cells.
#pragma once

#include "kernels/learning/guide.h"
#include "kernels/learning/sums.h"
#include "kernels/learning/trail.h"
#include "kernels/math/elementary.h"
#include "kernels/sampling/hash.h"

namespace glint {

/// In units of its pixel's brightness, no path counts for more than this towards a guide.
inline constexpr float kBrightestForGuide = 1000;
/// Towards effort it counts for less, or one rare path would decide for a whole cell.
inline constexpr float kBrightestForEffort = 20;
/// The share of its noise that the light at a path's first vertex keeps, being well stratified.
inline constexpr float kStratified = 0.3F;
/// What a sample costs before its first vertex, in vertices.
inline constexpr float kCameraCost = 1.3F;

/// What a pixel's paths add to the EpochSums of the same names.
struct Outcome {
    float cost, plain_variance, plain_cost, unguided, guided;
};

GLINT_HD uint32_t direction_bin(Vec3 d) {
    Vec3 size = abs(d);
    const uint32_t axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return 8 * axis + uint32_t(d.x > 0) + 2 * uint32_t(d.y > 0) + 4 * uint32_t(d.z > 0);
}

GLINT_HD void note_point(CellSums& sums, const TrailVertex& vertex, uint32_t random) {
    Highest* point = sums.points[random % CellSums::kPoints];
    for (int axis = 0; axis < 3; ++axis) {
        point[axis].offer(random | 1, vertex.position[axis]);
        point[3 + axis].offer(random | 1, vertex.normal[axis]);
    }
}

/// `source` is where the ray ended; null if it left the scene.
GLINT_HD void note_direction(CellSums& sums, const Guide& guide, const TrailVertex& vertex, const Vec3* source,
                             float light) {
    Vec3 direction = vertex.direction;
    float nearness = 0;
    if (source != nullptr && guide.radius > 0) {
        // A source within the cell has no one direction, so it counts as lying a little beyond.
        const float distance = max(length(*source - vertex.position), guide.radius);
        Vec3 offset = (vertex.position - guide.pivot + direction * distance) / guide.radius;
        direction = normalize_or(offset, direction);
        nearness = min(1 / length(offset), 1.0F);
    }
    DirectionSums& bin = sums.directions[direction_bin(direction)];
    bin.weight.add(light);
    bin.weight_square.add(sqr(light));
    for (int axis = 0; axis < 3; ++axis) bin.direction[axis].add(light * direction[axis]);
    bin.nearness.add(light * nearness);
}

/// How much likelier a guide makes a vertex's next direction than its BSDF does; 1 if it has no lobes.
GLINT_HD float guide_over_bsdf(const Guide& guide, const TrailVertex& vertex) {
    if (guide.lobes[0].weight == 0) return 1;
    return vertex.bsdf_pdf > 0 ? aim_guide(guide, vertex.position).pdf(vertex.direction) / vertex.bsdf_pdf : 0;
}

/// What the light along this ray says of each share for the guide that the path had. That guide was fitted to other
/// paths, so it gets no credit for knowing this one.
GLINT_HD void judge_guide(CellSums& sums, Outcome& outcome, float share, float ratio, float light) {
    const float unguided = sqr(light) * mix(1, ratio, share);
    for (uint32_t i = 0; i < kGuidedShares; ++i) sums.moments[i].add(unguided / mix(1, ratio, guided_share_number(i)));
    outcome.unguided += unguided;
    outcome.guided += sqr(light);
}

GLINT_HD void note_light_sample(CellSums& sums, const TrailVertex& vertex, float stake) {
    if (vertex.light_zone == kNone) return;
    auto& group = sums.groups[vertex.light_zone / LightFocus::kZones];
    auto& zone = group.zones[vertex.light_zone % LightFocus::kZones];
    const float weight = min(stake, 1.0F);
    group.samples.add(1);
    zone.stake.add(weight);
    // A matte surface yields under 1 / pi of what arrives. A highlight should not decide for the whole cell.
    if (vertex.direct > 0) zone.yield_square.add(weight * sqr(min(vertex.direct / vertex.expected, 1.0F)));
    if (!(vertex.offered > 0)) return;
    sums.shadow_rays.add(1);
    sums.offered.add(weight);
    sums.arrived.add(weight * vertex.direct / vertex.offered);
}

/// Goes back along a path. Gives the light that it found after it first scattered, and the part of that which is noisy.
GLINT_HD Vec2 train_with_path(const Epoch& epoch, const Trail& trail, uint32_t seed, Outcome& outcome) {
    const auto relative = [&](float light) { return min(light * trail.pixel_worth, kBrightestForEffort); };
    const auto stake = [&](float throughput) { return relative(throughput * epoch.brightness); };
    float light = 0, noisy = 0, cost = float(trail.count - trail.kept());
    GLINT_NO_UNROLL
    for (uint32_t i = trail.kept(); i-- > 0;) {
        const TrailVertex& vertex = trail.vertices[i];
        const uint32_t cell = find_cells<TrailVertex>(OnePath{}, epoch.cache, epoch.level, vertex);
        CellSums& sums = epoch.sums[cell - first_cell_on(epoch.level)];
        if (epoch.level + 1 < kCacheLevels) note_point(sums, vertex, hash(seed, i));
        const float noisiness = i == 0 ? kStratified : 1;

        // The next ray, and all that follows it.
        const float onward = light + noisiness * vertex.found;
        noisy = relative(onward + noisiness * vertex.direct);
        light += vertex.found;
        if (vertex.leaving > 0) {
            cost += 1;
            sums.onward_rays.add(1);
            sums.onward_stake_square.add(sqr(stake(vertex.leaving)));
            sums.onward_light_square.add(sqr(relative(light)));
            sums.onward_cost.add(cost);
            outcome.plain_variance += sqr(relative(light)) * (1 / vertex.plain_survival - 1);
            outcome.plain_cost -= (1 - vertex.plain_survival) * cost;
        }
        if (vertex.guidable) sums.guidable.add(1);
        if (epoch.level > 0 && vertex.guidable && light > 0 && is_finite(light)) {
            const float weight = min(onward * trail.pixel_worth, kBrightestForGuide);
            const float ratio = guide_over_bsdf(epoch.cache->guides[parent_of(cell)], vertex);
            const Vec3* source = i + 1 < trail.kept() ? &trail.vertices[i + 1].position : nullptr;
            // The BSDF is a fixed part of the mixture, so lobes are fitted only to their part of the light.
            if (vertex.bsdf_pdf > 0)
                note_direction(sums, epoch.cache->guides[cell], vertex, source, weight * (1 - 1 / (1 + ratio)));
            judge_guide(sums, outcome, epoch.cache->cells[parent_of(cell)].guided_share, ratio, weight);
        }

        // The light's sample.
        light += vertex.direct;
        note_light_sample(sums, vertex, trail.pixel_worth > 0 ? stake(vertex.arriving) : vertex.arriving);
        if (vertex.offered > 0) {
            cost += kShadowCost * vertex.shadow_chance;
            outcome.plain_cost += kShadowCost * (1 - vertex.shadow_chance);
            outcome.plain_variance += sqr(relative(vertex.direct)) *
                                      (sqr(noisiness) * (1 / vertex.plain_choice - 1) + 1 - 1 / vertex.shadow_chance);
        }
        if (i > 0 || epoch.brightness == 0) continue;
        sums.seen.add(1);
        sums.brightness.add(min(light / epoch.brightness, kBrightestForGuide));
    }
    outcome.cost += kCameraCost + cost;
    return {light, noisy};
}

/// For the trails of one pixel of a training frame.
GLINT_HD void train_with_pixel(const Epoch& epoch, const Trail* trails, uint32_t pixel) {
    EpochSums& totals = *epoch.totals;
    Outcome outcome{};
    float difference = 0;
    GLINT_NO_UNROLL
    for (uint32_t sample = 0; sample < kTrainingSamples; ++sample) {
        const auto [light, noisy] =
            train_with_path(epoch, trails[sample], hash(hash(pixel, epoch.level), sample), outcome);
        difference = noisy - difference;
        if (!(light > kLeastDivisor && is_finite(light))) continue;
        if (epoch.brightness > 0) {
            totals.brightness.add(min(light / epoch.brightness, kBrightestForGuide));
        } else {
            totals.lit.add(1);
            totals.log_brightness.add(logarithm(light));
        }
    }
    totals.paths.add(kTrainingSamples);
    totals.variance.add(sqr(difference));
    totals.cost.add(outcome.cost);
    totals.plain_variance.add(outcome.plain_variance);
    totals.plain_cost.add(outcome.plain_cost);
    totals.unguided.add(outcome.unguided);
    totals.guided.add(outcome.guided);
}

}  // namespace glint
