// How often a cell samples each group of lights, and each zone of it: in proportion to the root of the second moment,
// which is the least noisy way.
#pragma once

#include "kernels/learning/sums.h"

namespace glint {

/// `own` is of `count` paths, and the parent's estimate counts for `prior` more. Below 0, the parent has none.
GLINT_HD float leaning_on(float inherited, float prior, float own, float count) {
    if (!(count > 0) || !is_finite(own)) return inherited;
    return inherited < 0 ? own : mix(inherited, own, count / (count + prior));
}

using ZoneNumbers = float[LightFocus::kZones];

/// A zone leans on the parent's, scaled by how the whole group differs from the parent's.
GLINT_HD void estimate_zones(const GroupSums& sums, const float* inherited, ZoneNumbers& squares) {
    constexpr float kPrior = 8, kFirstGuess = 0.01F;
    const auto earlier = [&](uint32_t zone) { return inherited != nullptr ? inherited[zone] : kFirstGuess; };
    float stake = 0, found = 0, expected = 0;
    for (uint32_t zone = 0; zone < LightFocus::kZones; ++zone) {
        stake += sums.zones[zone].stake.value();
        found += sums.zones[zone].yield_square.value();
        expected += sums.zones[zone].stake.value() * earlier(zone);
    }
    const float samples = sums.samples.value(), scale = leaning_on(1, kPrior, found / expected, samples);
    for (uint32_t zone = 0; zone < LightFocus::kZones; ++zone) {
        const float own_stake = sums.zones[zone].stake.value();
        const float own = sums.zones[zone].yield_square.value() / own_stake;
        squares[zone] =
            clamp(leaning_on(scale * earlier(zone), kPrior, own, samples * own_stake / stake), 1e-12F, 1.0F);
    }
}

/// Gives the root of the group's second moment, when it is sampled so.
GLINT_HD float choose_focus(const ZoneNumbers& squares, LightFocus& focus) {
    // A zone that training found dark may be lit from the cell's edge.
    constexpr float kEvenness = 0.2F, kEach = 1.0F / LightFocus::kZones;
    float total = 0, moment = 0;
    for (const float square : squares) total += root(square);
    ZoneNumbers shares;
    for (uint32_t zone = 0; zone < LightFocus::kZones; ++zone) {
        shares[zone] = mix(root(squares[zone]) / total, kEach, kEvenness);
        moment += squares[zone] * sqr(kEach) / shares[zone];
    }
    focus = focus_with(shares);
    return root(moment);
}

/// `parent` is null for the root.
GLINT_HD LightPreference fit_lights(const CellSums& sums, const Heritage* parent, Heritage& own, LightFocus* focuses) {
    LightPreference preference{.evenness = 0.1F};
    GLINT_NO_UNROLL
    for (uint32_t i = 0; i < LightOdds::kGroups; ++i) {
        estimate_zones(sums.groups[i], parent != nullptr ? parent->yield_squares[i] : nullptr, own.yield_squares[i]);
        preference.yields[i] = choose_focus(own.yield_squares[i], focuses[i]);
    }
    return preference;
}

}  // namespace glint
