#include "device/light_paths/aiming.h"

#include <algorithm>

#include "device/light_paths/targets.h"

namespace glint {
namespace {

constexpr size_t kMostRays = 2000, kMostPoints = 400;

/// The ideal density of light paths is what the camera's lacks to be in proportion to the light.
float need_of(const SurveyedPath& path, bool photons) {
    constexpr float kHarmlessSample = 1.5F;
    const Scores& scores = path.scores;
    if (scores.splat + scores.first_join + scores.join + (photons ? scores.merge : 0) == 0) return 0;
    return path.light * max(1 - kHarmlessSample * scores.camera / path.bulk, 0.0F);
}

std::vector<WantedRay> wanted_rays(std::span<const Survey> surveys, uint32_t group, bool photons) {
    std::vector<WantedRay> rays;
    for (const Survey& survey : surveys) {
        for (const SurveyedPath& path : survey.paths) {
            const Departure& way = path.departure;
            // A survey counts by its size.
            const float weight = need_of(path, photons) * float(survey.paths.size());
            const float distance = length(way.towards_light);
            if (way.group == group && weight > 0 && distance > 0 && is_finite(distance))
                rays.push_back({way.lit, way.towards_light / distance, way.distant ? kInfinity : distance, weight});
        }
    }
    return rays;
}

/// Keeps the heavy rays, and of the light ones every so many.
std::vector<WantedRay> thinned(std::span<const WantedRay> rays, float total, size_t most) {
    const float step = total / float(most);
    std::vector<WantedRay> kept;
    float held = 0;
    for (WantedRay ray : rays) {
        if (ray.weight < step && rays.size() > most) {
            held += ray.weight;
            if (held < step) continue;
            held -= step;
            ray.weight = step;
        }
        kept.push_back(ray);
    }
    return kept;
}

std::vector<Target> targets_at(std::span<const Vec3> points, Vec3 towards_light, uint32_t most) {
    std::vector<WantedRay> rays;
    for (const Vec3 point : points) rays.push_back({point, towards_light, kInfinity, 1});
    return fit_targets(thinned(rays, float(rays.size()), kMostPoints), most);
}

class AimBuilder {
public:
    AimBuilder() { std::ranges::fill(aim_.radius, 1.0F); }

    uint32_t room() const { return Aim::kTargets - count_; }

    void add(std::span<const Target> targets, float share) {
        for (const Target& target : targets) {
            aim_.x[count_] = target.center.x;
            aim_.y[count_] = target.center.y;
            aim_.z[count_] = target.center.z;
            aim_.radius[count_] = target.radius;
            aim_.share[count_++] = share * target.share;
        }
    }

    Aim finish(float unaimed) {
        float total = unaimed;
        for (const float share : aim_.share) total += share;
        for (float& share : aim_.share) share /= total;
        aim_.unaimed = unaimed / total;
        return aim_;
    }

private:
    Aim aim_{};
    uint32_t count_ = 0;
};

/// From 0 to 1. Balls tile a wide beam unevenly, and a lamp then does better to shine as it does.
float worth_of_aiming(std::span<const Target> targets, std::span<const WantedRay> rays) {
    constexpr float kHemispherePdf = kInvPi / 2, kLeastGain = 3, kFullGain = 12;
    if (targets.empty()) return 0;
    AimBuilder builder;
    builder.add(targets, 1);
    const Aim aim = builder.finish(0);
    float logs = 0, weights = 0;
    for (const WantedRay& ray : rays) {
        const float pdf = aim.pdf_solid_angle(ray.lit + ray.towards_light * ray.distance, -ray.towards_light);
        logs += ray.weight * std::log(max(pdf / kHemispherePdf, 0.1F));
        weights += ray.weight;
    }
    return saturate((logs / weights - std::log(kLeastGain)) / std::log(kFullGain / kLeastGain));
}

}  // namespace

LightGroups::LightGroups(const SceneView& scene) {
    const LightView& lights = scene.lights;
    for (const Emitter& emitter : std::span(lights.emitters.data, lights.emitters.size)) {
        uint32_t slot = emitter.tree_slot;
        if (slot == kNone || emitter.kind < EmitterKind::Point) continue;
        while (lights.nodes[slot / 4].parent_slot != kNone) slot = lights.nodes[slot / 4].parent_slot;
        singular[slot] = true;
    }
    for (uint32_t i = 0; i < LightOdds::kSky && !lights.nodes.empty(); ++i)
        present[i] = lights.nodes[0].intensity[i] > 0;
    present[LightOdds::kSky] = lights.sky.irradiance > 0;
    present[LightOdds::kSuns] = !lights.suns.empty();
    singular[LightOdds::kSuns] = std::ranges::any_of(std::span(lights.suns.data, lights.suns.size),
                                                     [](const Sun& sun) { return sun.versine == 0; });
    if (lights.suns.size == 1) towards_sun = lights.suns[0].towards;
    peaked_sky = present[LightOdds::kSky] && lights.sky.peaked;
}

Aims aim_lights(const LightGroups& groups, const Bounds& scene, std::span<const Survey> surveys, bool photons,
                bool singular_only) {
    constexpr float kMostTrust = 0.85F, kDoubt = 6;
    constexpr uint32_t kFittedTargets = 11;
    Aims aims{};
    std::array<float, LightOdds::kGroups> needs{};
    float total_need = 0, senders = 0;
    const auto sends = [&](uint32_t group) { return singular_only ? groups.singular[group] : groups.present[group]; };
    for (uint32_t group = 0; group < LightOdds::kGroups; ++group) {
        AimBuilder builder;
        if (!sends(group) || surveys.empty()) {
            aims[group] = builder.finish(1);
            continue;
        }
        const std::vector<WantedRay> rays = wanted_rays(surveys, group, photons);
        float squares = 0;
        for (const WantedRay& ray : rays) {
            needs[group] += ray.weight;
            squares += sqr(ray.weight);
        }
        total_need += needs[group];
        senders += 1;
        const bool distant = group >= LightOdds::kSky;
        const std::vector<WantedRay> some = thinned(rays, needs[group], kMostRays);
        const std::vector<Target> targets = fit_targets(some, kFittedTargets);
        const float count = rays.empty() ? 0 : sqr(needs[group]) / squares;
        const float trust = kMostTrust * count / (count + kDoubt) * (distant ? 1 : worth_of_aiming(targets, some));
        builder.add(targets, trust);

        const Vec3 towards = group == LightOdds::kSuns ? groups.towards_sun : Vec3{};
        if (distant) {
            const Target all{scene.center(), 1.01F * scene.radius(), 1};
            builder.add({&all, 1}, 0.2F * (1 - trust));
            builder.add(targets_at(surveys.back().reached, towards, builder.room() / 2), 0.4F * (1 - trust));
        }
        builder.add(targets_at(surveys.back().reached_sharp, towards, builder.room()), 0.4F * (1 - trust));
        aims[group] = builder.finish(distant ? 0 : 0.6F * (1 - trust));
    }
    for (uint32_t group = 0; group < LightOdds::kGroups && senders > 0; ++group) {
        if (sends(group))
            aims[group].odds = total_need > 0 ? mix(1 / senders, needs[group] / total_need, kMostTrust) : 1 / senders;
    }
    return aims;
}

}  // namespace glint
