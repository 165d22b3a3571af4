// From a cell's sums to what paths do there. Each estimate leans on the parent's, as far as the cell has few paths.
#pragma once

#include "kernels/learning/fit_cuts.h"
#include "kernels/learning/fit_guide.h"
#include "kernels/learning/fit_lights.h"
#include "kernels/learning/image_estimate.h"

namespace glint {

GLINT_HD Heritage unknown_heritage() { return {-1, -1, -1, {-1, -1, -1, -1}, -1}; }

/// Light is in units of `epoch.brightness` in the sums and the parent, and of `image.brightness` in the result.
GLINT_HD Heritage estimate_cell(const Epoch& epoch, const ImageEstimate& image, const CellSums& sums,
                                const Heritage& parent) {
    constexpr float kPrior = 200;
    const float rescale = epoch.brightness > 0 && image.brightness > 0 ? epoch.brightness / image.brightness : 1;
    const auto ratio = [](const auto& a, const auto& b) { return a.value() / b.value(); };
    const float rays = sums.onward_rays.value();
    Heritage own{
        leaning_on(parent.onward_square, kPrior, ratio(sums.onward_light_square, sums.onward_stake_square), rays) *
            sqr(rescale),
        leaning_on(parent.cost, 16, ratio(sums.onward_cost, sums.onward_rays), rays),
        leaning_on(parent.visibility, 32, ratio(sums.arrived, sums.offered), sums.shadow_rays.value()),
        {},
        leaning_on(parent.brightness, 8, ratio(sums.brightness, sums.seen), sums.seen.value()) * rescale};
    for (uint32_t i = 0; i < kGuidedShares; ++i) {
        own.moments[i] =
            leaning_on(parent.moments[i], kPrior, ratio(sums.moments[i], sums.guidable), sums.guidable.value());
    }
    return own;
}

/// Work goes by the root of what it spares over what it costs. The factors in front were measured: rare bright paths
/// are under-counted, which makes roulette too keen.
GLINT_HD Effort choose_effort(const ImageEstimate& image, const Heritage& cell) {
    if (image.brightness == 0) return {};
    // Black is not asked to be free of noise, and a highlight must not speak for the dark pixels beside it.
    const float worth =
        inverse_root(sqr(cell.brightness < 0 ? 1 : min(cell.brightness, 2.0F)) + 0.01F) / image.brightness;
    if (cell.onward_square < 0 || !(image.variance > 0)) return {worth, 0, 0};
    const float exchange = image.exchange();
    return {worth, 3 * image.brightness * root(exchange * cell.onward_square / cell.cost),
            1.5F * root(exchange * max(cell.visibility, 0.0F) / kShadowCost)};
}

/// The share with the least second moment, if that pays for reading the guide.
GLINT_HD float choose_guided_share(const ImageEstimate& image, const Heritage& cell, const Guide& guide) {
    if (guide.lobes[0].weight == 0 || !(cell.moments[0] > 0)) return 0;
    constexpr float kGuideCost = 0.2F;
    uint32_t best = 0;
    float least = cell.moments[0] - kGuideCost / image.exchange();
    for (uint32_t i = 1; i < kGuidedShares; ++i) {
        if (!(cell.moments[i] < least)) continue;
        least = cell.moments[i];
        best = i;
    }
    return guided_share_number(best);
}

/// `index` counts the cells of the epoch's level.
GLINT_HD void fit_cell(const Epoch& epoch, const ImageEstimate& image, uint32_t index) {
    Cache& cache = *epoch.cache;
    const CellSums& sums = epoch.sums[index];
    const uint32_t cell = first_cell_on(epoch.level) + index;
    const uint32_t parent = cell == 0 ? 0 : parent_of(cell);
    if (cell == 0) {
        cache.guides[0] = {};
        cache.cells[0] = {};
    } else {
        fit_guide(sums, cache.guides[parent], cache.guides[cell]);
    }
    Heritage& heritage = cache.heritage[cell];
    heritage = estimate_cell(epoch, image, sums, cell == 0 ? unknown_heritage() : cache.heritage[parent]);
    cache.cells[cell] = {
        choose_effort(image, heritage), choose_guided_share(image, heritage, cache.guides[cell]),
        fit_lights(sums, cell == 0 ? nullptr : &cache.heritage[parent], heritage, cache.focuses[cell])};
    if (epoch.level + 1 == kCacheLevels) return;

    cache.cuts[cell] = choose_cuts(sums);
    for (uint32_t child = 0; child < 4; ++child) {
        Guide& guide = cache.guides[4 * cell + 1 + child];
        guide = cache.guides[cell];
        place_child(sums, cache.cuts[cell], child, guide);
    }
}

}  // namespace glint
