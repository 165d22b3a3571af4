#include "compile/lights/daylight.h"

#include "kernels/media/medium.h"
#include "kernels/sampling/warp.h"

namespace glint {
namespace {

// Kilometres, from the Earth's centre.
constexpr float kGround = 6360;
constexpr float kTop = 6460;
constexpr Vec3 kObserver{0, kGround + 0.05F, 0};
constexpr float kSunIrradiance = 4;
constexpr float kGroundAlbedo = 0.2F;

bool meets_ground(Vec3 origin, Vec3 direction) {
    const float along = dot(origin, direction);
    return along < 0 && sqr(along) > (length(origin) - kGround) * (length(origin) + kGround);
}

/// To the ground or to space.
float distance_through_air(Vec3 origin, Vec3 direction) {
    const bool ground = meets_ground(origin, direction);
    const float radius = ground ? kGround : kTop;
    const float along = dot(origin, direction);
    const float half_chord = safe_sqrt(sqr(along) - (length(origin) - radius) * (length(origin) + radius));
    return max(-along + (ground ? -half_chord : half_chord), 0.0F);
}

/// Calls `visit(point, step)` along the ray, in steps that lengthen as the air thins.
template <class Visit>
void walk(Vec3 origin, Vec3 direction, int steps, Visit visit) {
    const float length = distance_through_air(origin, direction);
    for (int i = 0; i < steps; ++i) {
        const float near = length * sqr(float(i) / float(steps));
        const float far = length * sqr(float(i + 1) / float(steps));
        visit(origin + direction * (0.5F * (near + far)), far - near);
    }
}

}  // namespace

Atmosphere::Atmosphere(float sun_elevation_degrees, float turbidity) {
    const float elevation = radians(clamp(sun_elevation_degrees, -90.0F, 90.0F));
    sun_ = {std::cos(elevation), std::sin(elevation), 0};
    // Turbidity is the optical depth of air and haze over that of air alone, in green.
    haze_ = (clamp(turbidity, 1.0F, 20.0F) - 1) * 13.558e-3F * 8 / 1.2F;

    // Each order of scattering is taken as the same fraction of the last, which sums as a geometric series.
    constexpr int kSide = 8;
    std::array<Vec3, kHeights> ambient{};
    for (int level = 0; level < kHeights; ++level) {
        const Vec3 point = kObserver + Vec3{0, 0.9F * (kTop - kGround) * sqr(float(level) / (kHeights - 1)), 0};
        Gathered mean{};
        for (int i = 0; i < kSide * kSide; ++i) {
            const int row = i / kSide;
            const Vec3 d = sample_sphere(Vec2{float(i % kSide) + 0.5F, float(row) + 0.5F} * (1.0F / kSide));
            const Gathered one = march(point, {d.x, d.z, d.y}, true);
            mean.radiance += one.radiance / (kSide * kSide);
            mean.rescattered += one.rescattered / (kSide * kSide);
        }
        ambient[level] = mean.radiance / (splat(1) - mean.rescattered);
    }
    ambient_ = ambient;
}

Atmosphere::Air Atmosphere::air_at(Vec3 point) const {
    const float height = max(length(point) - kGround, 0.0F);
    const Vec3 rayleigh = Vec3{5.802e-3F, 13.558e-3F, 33.1e-3F} * std::exp(-height / 8);
    const float haze = haze_ * std::exp(-height / 1.2F);
    const Vec3 ozone = Vec3{0.650e-3F, 1.881e-3F, 0.085e-3F} * max(1 - std::abs(height - 25) / 15, 0.0F);
    return {rayleigh, 0.9F * haze, rayleigh + splat(haze) + ozone};
}

Vec3 Atmosphere::sunlight_at(Vec3 point) const {
    if (meets_ground(point, sun_)) return {};
    Vec3 depth{};
    walk(point, sun_, 12, [&](Vec3 at, float step) { depth += air_at(at).extinction * step; });
    return exp(-depth) * kSunIrradiance;
}

Atmosphere::Gathered Atmosphere::march(Vec3 origin, Vec3 direction, bool isotropic) const {
    const float cosine = dot(direction, sun_);
    const float rayleigh_phase = isotropic ? kUniformSpherePdf : 0.75F * (1 + sqr(cosine)) * kUniformSpherePdf;
    const float mie_phase = HenyeyGreenstein{isotropic ? 0 : 0.76F}.eval({}, {0, 0, -cosine}).pdf_solid_angle;
    Gathered sum{};
    Vec3 transmitted = splat(1);
    walk(origin, direction, 16, [&](Vec3 at, float step) {
        const Air air = air_at(at);
        const float level =
            min(safe_sqrt((length(at) - kObserver.y) / (0.9F * (kTop - kGround))), kBelowOne) * (kHeights - 1);
        const int below = min(int(level), kHeights - 2);
        const Vec3 ambient = mix(ambient_[below], ambient_[below + 1], level - float(below));
        const Vec3 through = exp(air.extinction * -step);
        const Vec3 reach = transmitted * (splat(1) - through) / max(air.extinction, splat(1e-12F));
        const Vec3 scattering = air.rayleigh + splat(air.mie);
        sum.radiance += reach * ((air.rayleigh * rayleigh_phase + splat(air.mie * mie_phase)) * sunlight_at(at) +
                                 scattering * ambient);
        sum.rescattered += reach * scattering;
        transmitted *= through;
    });
    if (meets_ground(origin, direction)) {
        const Vec3 lit = sun_irradiance() * (max(sun_.y, 0.0F) * kInvPi) + ambient_[0];
        sum.radiance += transmitted * lit * kGroundAlbedo;
    }
    return sum;
}

Vec3 Atmosphere::sky_irradiance() const {
    constexpr int kSide = 32;
    Vec3 sum{};
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            const Vec3 d = sample_cosine_hemisphere(Vec2{float(column) + 0.5F, float(row) + 0.5F} * (1.0F / kSide));
            sum += radiance({d.x, d.z, d.y});
        }
    }
    return sum * (kPi / (kSide * kSide));
}

Vec3 Atmosphere::sun_irradiance() const { return sunlight_at(kObserver); }
Vec3 Atmosphere::radiance(Vec3 direction) const { return march(kObserver, direction, false).radiance; }

}  // namespace glint
