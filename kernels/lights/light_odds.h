// How likely each group of lights is to be sampled at a point: by the light that it would give if nothing were in the
// way, times the share of that which the cell has seen arrive.
#pragma once

#include "kernels/lights/light_tree.h"

namespace glint {

GLINT_HD LightOdds with_lamps(LightOdds promise, const LightNode& root, const Receiver& receiver) {
    GLINT_UNROLL
    for (uint32_t i = 0; i < LightOdds::kSky; ++i) promise.of[i] = child_importance(root, i, receiver);
    return promise;
}

GLINT_HD LightOdds with_sun(LightOdds promise, const Sun& sun, const Receiver& receiver) {
    const float cosine = length_squared(receiver.normal) == 0 ? 1 : dot(receiver.normal, sun.towards);
    // The chord to its rim bounds how far that rises over its centre. The margin keeps rounding from deciding for a
    // wall along which a sharp sun shines.
    promise.of[LightOdds::kSuns] += average(sun.irradiance) * saturate(cosine + root(2 * sun.versine) + 0.01F);
    return promise;
}

/// The irradiance from each group, or a bound on it. It is 0 only if none can arrive.
template <class Paths>
GLINT_HD Each<Paths, LightOdds> promised_light(Paths paths, const LightView& lights,
                                               const Each<Paths, Receiver>& receiver) {
    auto promise = fill(paths, LightOdds{{0, 0, 0, 0, lights.sky.irradiance, 0}});
    if (!lights.nodes.empty()) update<with_lamps>(promise, paths, promise, lights.nodes[0], receiver);
    GLINT_NO_UNROLL
    for (size_t i = 0; i < lights.suns.size; ++i) update<with_sun>(promise, paths, promise, lights.suns[i], receiver);
    return promise;
}

/// The even part goes in equal shares to the `kinds` that the scene has, so that a wrong guess costs little. A kind
/// that promises nothing here forfeits its share. Handing that on would make the others' odds jump, and a scattered
/// ray, which works them out again from a rounded point and normal, could land on the other side of the jump.
GLINT_HD LightOdds light_odds(const LightOdds& promise, const LightPreference& preference, float kinds) {
    const float lamps = (promise.of[0] + promise.of[1]) + (promise.of[2] + promise.of[3]);
    const float sky = promise.of[LightOdds::kSky], suns = promise.of[LightOdds::kSuns];
    const float even = quotient(preference.evenness, max(kinds, 1.0F));
    const float scale = reciprocal(max(lamps + sky + suns, kLeastDivisor));
    const float per_lamp = even * reciprocal(max(lamps, kLeastDivisor));
    LightOdds odds;
    float total = 0;
    GLINT_UNROLL
    for (uint32_t i = 0; i < LightOdds::kGroups; ++i)
        total += odds.of[i] = promise.of[i] * scale * preference.yields[i];
    const float per_yield = quotient(1 - preference.evenness, max(total, kLeastDivisor));
    GLINT_UNROLL
    for (uint32_t i = 0; i < LightOdds::kSky; ++i) odds.of[i] = odds.of[i] * per_yield + promise.of[i] * per_lamp;
    odds.of[LightOdds::kSky] = odds.of[LightOdds::kSky] * per_yield + (sky > 0 ? even : 0);
    odds.of[LightOdds::kSuns] = odds.of[LightOdds::kSuns] * per_yield + (suns > 0 ? even : 0);
    return odds;
}

/// The group that a number falls on.
struct GroupChoice {
    uint32_t group;
    float probability;  ///< 0 if there is none.
    float remainder;    ///< What is left of the number, uniform again.
};

GLINT_HD GroupChoice choose_group(const LightOdds& odds, float u) {
    GroupChoice choice{0, odds.of[0], u};
    float running = 0;
    GLINT_UNROLL
    for (uint32_t i = 1; i < LightOdds::kGroups; ++i) {
        running += odds.of[i - 1];
        const bool reached = u >= running;
        choice = {reached ? i : choice.group, reached ? odds.of[i] : choice.probability,
                  reached ? u - running : choice.remainder};
    }
    choice.probability = choice.remainder < choice.probability ? choice.probability : 0;
    choice.remainder = min(quotient(choice.remainder, max(choice.probability, kLeastDivisor)), kBelowOne);
    return choice;
}

}  // namespace glint
