// Sampling among all of a scene's lights. `u.x` chooses a group, a light of that, and a point on the light.
#pragma once

#include "kernels/lights/emitters.h"
#include "kernels/lights/sky_light.h"

namespace glint {

GLINT_HD LightSample sample_suns(const LightView& lights, const GroupChoice& group, Vec4 u) {
    float rest = group.remainder;
    size_t index = 0;
    GLINT_NO_UNROLL
    for (; index + 1 < lights.suns.size && rest >= lights.suns[index].probability; ++index)
        rest -= lights.suns[index].probability;
    const Sun& sun = lights.suns[index];
    LightChoice choice = after_choice(group.probability * sun.probability, quotient(rest, sun.probability), u);
    return choice.weigh(sample_sun(sun, choice.place));
}

/// One light of the chosen group, and a point on it. The other paths get no sample. `seed` decides the holes and blends
/// of emitters. `note(paths, make, args...)` is told how to `compute` the LightPoints of some that are on lamps.
template <class Paths, class Note = NoNote>
GLINT_HD Each<Paths, LightSample> sample_light(Paths paths, const SceneView& scene,
                                               const Each<Paths, Receiver>& receiver,
                                               const Each<Paths, GroupChoice>& group, const Each<Paths, Vec4>& u,
                                               const Each<Paths, uint32_t>& seed, Note note = {}) {
    const LightView& lights = scene.lights;
    paths = where(paths, [](const GroupChoice& chosen) { return chosen.probability > 0; }, group);
    const Paths emitters =
        where(paths, [](const GroupChoice& chosen) { return chosen.group < LightOdds::kSky; }, group);
    const Paths sky =
        where(paths - emitters, [](const GroupChoice& chosen) { return chosen.group == LightOdds::kSky; }, group);
    auto light = fetch<sample_suns>(paths - emitters - sky, lights, group, u);
    if (emitters) sample_emitters(light, emitters, scene, receiver, group, u, seed, note);
    if (sky) {
        const auto place = compute(
            sky,
            [](const GroupChoice& chosen, Vec4 numbers) {
                return after_choice(chosen.probability, chosen.remainder, numbers).place;
            },
            group, u);
        update(
            light, sky,
            [](const GroupChoice& chosen, const LightSample& sample) {
                return LightChoice{chosen.probability}.weigh(sample);
            },
            group, sample_sky_light(sky, lights, receiver, place, u));
    }
    return light;
}

/// The weight of light that a ray drawn with `scatter_pdf` has found, against sampling that light.
GLINT_HD float found_light_weight(float scatter_pdf, float light_pdf) {
    return scatter_pdf > 0 ? mis_weight(scatter_pdf, light_pdf) : 1;
}

struct DistantRadiance {
    Vec3 sky, suns;
};

GLINT_HD DistantRadiance add_sun(DistantRadiance radiance, const Sun& sun, const LightOdds& odds, Vec3 direction,
                                 float scatter_pdf) {
    if (!sees_sun(sun, direction)) return radiance;
    const float light_pdf = cap_pdf(sun.versine) * sun.probability * odds.of[LightOdds::kSuns];
    return {radiance.sky, radiance.suns + sun_radiance(sun) * found_light_weight(scatter_pdf, light_pdf)};
}

/// The sky and the suns along rays that were drawn with `scatter_pdf`.
template <class Paths>
GLINT_HD Each<Paths, DistantRadiance> distant_radiance(Paths paths, const LightView& lights,
                                                       const Each<Paths, Receiver>& receiver,
                                                       const Each<Paths, LightPreference>& preference,
                                                       const Each<Paths, Vec3>& direction,
                                                       const Each<Paths, float>& scatter_pdf) {
    const Paths weighed = where(paths, [](float pdf) { return pdf > 0; }, scatter_pdf);
    const auto odds = compute<light_odds>(weighed, promised_light(weighed, lights, receiver), preference, lights.kinds);
    auto radiance = compute(
        paths,
        [](const SkySample& sky, const LightOdds& chances, float pdf) {
            return DistantRadiance{sky.radiance *
                                   found_light_weight(pdf, sky.pdf_solid_angle * chances.of[LightOdds::kSky])};
        },
        eval_sky_light(paths, weighed, lights, receiver, direction), odds, scatter_pdf);
    GLINT_NO_UNROLL
    for (size_t i = 0; i < lights.suns.size; ++i)
        update<add_sun>(radiance, paths, radiance, lights.suns[i], odds, direction, scatter_pdf);
    return radiance;
}

}  // namespace glint
