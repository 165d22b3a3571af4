// The sky as a light: sampled by its own brightness, through a room's portals, or both.
#pragma once

#include "kernels/lights/portals.h"
#include "kernels/lights/sky.h"

namespace glint {

GLINT_HD LightSample as_light(const SkySample& sample) {
    return {sample.direction, {}, true, false, sample.radiance, sample.pdf_solid_angle};
}

/// A direction to the sky whose density is the sum of both ways of drawing it, and the light that it promises.
struct SkyCandidate {
    SkySample sample;
    float promise;
};

GLINT_HD SkyCandidate sky_candidate(SkySample sample, const PortalCrossing& crossing, const Receiver& receiver,
                                    float trust) {
    sample.pdf_solid_angle += crossing.pdf_solid_angle;
    const float cosine = length_squared(receiver.normal) == 0 ? 1 : dot(receiver.normal, sample.direction);
    const float promise = max(quotient(average(sample.radiance) * cosine, sample.pdf_solid_angle), 0.0F);
    return {sample, min(sample.pdf_solid_angle, promise * trust - kLeastDivisor) > 0 ? promise * trust : 0};
}

/// It counts only if the portal that it was aimed at is the first that it crosses.
GLINT_HD SkyCandidate aimed_candidate(const LightView& lights, const PortalSampler& portals, const Receiver& receiver,
                                      const PortalSample& aim, SkySample sample) {
    PortalCrossing crossing = portals.crossing(lights.portals, sample.direction);
    sample.pdf_solid_angle *= lights.sky.peaked ? 1 : 0;
    return sky_candidate(sample, crossing, receiver, crossing.index == aim.index ? 1 : 0);
}

GLINT_HD SkyCandidate unaimed_candidate(const LightView& lights, const PortalSampler& portals, const Receiver& receiver,
                                        const SkySample& sample) {
    // Portals are found by chance, so some light may come by other ways.
    constexpr float kLeakage = 0.02F;
    PortalCrossing crossing = portals.crossing(lights.portals, sample.direction);
    const float trust = crossing.index == kNone ? kLeakage : 1;
    return sky_candidate(sample, crossing, receiver, sample.pdf_solid_angle > 0 ? trust : 0);
}

/// Keeps one of two candidates, by the light that each promises, so that one shadow ray serves both (Talbot, Cline and
/// Egbert 2005, "Importance resampling for global illumination").
GLINT_HD LightSample resample_sky(const SkyCandidate& first, const SkyCandidate& second, float u) {
    const float total = first.promise + second.promise;
    const auto keep = [&](const SkyCandidate& kept) {
        return as_light(
            {kept.sample.direction, kept.sample.radiance * quotient(total, kept.promise), kept.sample.pdf_solid_angle});
    };
    if (u * total < first.promise) return keep(first);
    return second.promise > 0 ? keep(second) : LightSample{};
}

/// How each path samples the sky. Indoors, a sky without bright peaks is sampled through the portals alone.
template <class Paths>
struct SkyStrategies {
    Each<Paths, PortalSampler> portals;
    Paths through_portals, whole_sky;

    GLINT_HD SkyStrategies(Paths paths, const LightView& lights, const Each<Paths, Receiver>& receiver)
        : portals(compute(
              lights.portals.count > 0 ? paths : paths.none(),
              [](const Portals& all, const Receiver& lit) { return PortalSampler(all, lit); }, lights.portals,
              receiver)),
          through_portals(where(
              lights.portals.count > 0 ? paths : paths.none(),
              [](const PortalSampler& sampler) { return sampler.any(); }, portals)),
          whole_sky(lights.sky.peaked ? paths : paths - through_portals) {}
};

/// `place` picks directions, and `u.w` one of them.
template <class Paths>
GLINT_HD Each<Paths, LightSample> sample_sky_light(Paths paths, const LightView& lights,
                                                   const Each<Paths, Receiver>& receiver,
                                                   const Each<Paths, Vec2>& place, const Each<Paths, Vec4>& u) {
    const SkyStrategies<Paths> ways(paths, lights, receiver);
    const auto anywhere = sample_sky(ways.whole_sky, lights.sky, receiver, place);
    const Paths indoors = ways.through_portals;
    auto light = compute<as_light>(paths - indoors, anywhere);
    if (!indoors) return light;

    auto unaimed = fill(paths, SkyCandidate{});
    update<unaimed_candidate>(unaimed, indoors & ways.whole_sky, lights, ways.portals, receiver, anywhere);
    const auto aim = compute(
        indoors, [](const Portals& all, const PortalSampler& sampler, Vec2 at) { return sampler.sample(all, at); },
        lights.portals, ways.portals, place);
    const auto direction = compute(indoors, [](const PortalSample& of) { return of.direction; }, aim);
    const auto seen = eval_sky(indoors, lights.sky, receiver, direction);
    const auto aimed = compute<aimed_candidate>(indoors, lights, ways.portals, receiver, aim, seen);
    update(
        light, indoors,
        [](const SkyCandidate& first, const SkyCandidate& second, Vec4 numbers) {
            return resample_sky(first, second, numbers.w);
        },
        aimed, unaimed, u);
    return light;
}

/// The density is that of `sample_sky_light` only for the paths in `weighed`.
template <class Paths>
GLINT_HD Each<Paths, SkySample> eval_sky_light(Paths paths, Paths weighed, const LightView& lights,
                                               const Each<Paths, Receiver>& receiver,
                                               const Each<Paths, Vec3>& direction) {
    const SkyStrategies<Paths> ways(weighed, lights, receiver);
    auto sky = eval_sky(paths, lights.sky, receiver, direction);
    update(
        sky, ways.through_portals,
        [](const LightView& all, const PortalSampler& sampler, SkySample sample) {
            sample.pdf_solid_angle *= all.sky.peaked ? 1 : 0;
            sample.pdf_solid_angle += sampler.crossing(all.portals, sample.direction).pdf_solid_angle;
            return sample;
        },
        lights, ways.portals, sky);
    return sky;
}

}  // namespace glint
