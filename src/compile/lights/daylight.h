#pragma once

#include <array>

#include "kernels/math/vector.h"

namespace glint {

/// The Earth's air, haze and ozone under a sun at azimuth 0, towards +X (after Nishita et al. 1993, with the
/// coefficients and the estimate of multiple scattering of Hillaire 2020). Sunlight above the air has irradiance 4,
/// so that daylight needs no change of exposure: one unit is about 32,000 lux.
class Atmosphere {
public:
    Atmosphere(float sun_elevation_degrees, float turbidity);

    Vec3 towards_sun() const { return sun_; }
    Vec3 sun_irradiance() const;
    /// On level ground, without the sun.
    Vec3 sky_irradiance() const;
    /// Without the sun's own disk. Below the horizon there is grey ground.
    Vec3 radiance(Vec3 direction) const;

private:
    static constexpr int kHeights = 16;

    struct Air {
        Vec3 rayleigh;
        float mie;
        Vec3 extinction;
    };
    struct Gathered {
        Vec3 radiance;
        Vec3 rescattered;  ///< The share of light from every direction that the ray would scatter to its origin.
    };

    Air air_at(Vec3 point) const;
    Vec3 sunlight_at(Vec3 point) const;
    Gathered march(Vec3 origin, Vec3 direction, bool isotropic) const;

    Vec3 sun_;
    float haze_;
    std::array<Vec3, kHeights> ambient_{};  ///< Mean radiance of scattered light, by height.
};

}  // namespace glint
