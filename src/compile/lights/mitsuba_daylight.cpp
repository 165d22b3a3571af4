#include "compile/lights/mitsuba_daylight.h"

#include <cmath>
#include <span>

namespace glint {
namespace {

constexpr float kTurbidities[] = {1, 3, 5, 7, 9, 10};
constexpr float kElevations[] = {0, 3, 10, 20, 35, 58, 90};

/// Beer's law, fitted: the sun above the air, and for each turbidity the optical depth at the zenith.
constexpr Vec3 kSunlight{1.686F, 1.521F, 1.437F};
constexpr Vec3 kOpticalDepths[] = {{0.069F, 0.137F, 0.316F}, {0.095F, 0.165F, 0.342F}, {0.150F, 0.225F, 0.397F},
                                   {0.204F, 0.284F, 0.452F}, {0.351F, 0.443F, 0.602F}, {0.499F, 0.605F, 0.755F}};

/// By turbidity and elevation, with the default ground albedo.
constexpr Vec3 kSkylight[][std::size(kElevations)] = {{{0.037F, 0.037F, 0.031F},
                                                       {0.054F, 0.069F, 0.074F},
                                                       {0.071F, 0.117F, 0.167F},
                                                       {0.084F, 0.156F, 0.256F},
                                                       {0.098F, 0.187F, 0.346F},
                                                       {0.112F, 0.211F, 0.418F},
                                                       {0.119F, 0.240F, 0.444F}},
                                                      {{0.038F, 0.036F, 0.030F},
                                                       {0.064F, 0.073F, 0.073F},
                                                       {0.097F, 0.135F, 0.171F},
                                                       {0.125F, 0.187F, 0.269F},
                                                       {0.152F, 0.233F, 0.372F},
                                                       {0.167F, 0.265F, 0.460F},
                                                       {0.201F, 0.296F, 0.471F}},
                                                      {{0.036F, 0.034F, 0.029F},
                                                       {0.076F, 0.078F, 0.073F},
                                                       {0.142F, 0.164F, 0.178F},
                                                       {0.200F, 0.242F, 0.288F},
                                                       {0.257F, 0.320F, 0.420F},
                                                       {0.286F, 0.376F, 0.546F},
                                                       {0.319F, 0.415F, 0.529F}},
                                                      {{0.033F, 0.032F, 0.029F},
                                                       {0.081F, 0.080F, 0.071F},
                                                       {0.171F, 0.179F, 0.180F},
                                                       {0.255F, 0.277F, 0.300F},
                                                       {0.343F, 0.391F, 0.459F},
                                                       {0.397F, 0.484F, 0.620F},
                                                       {0.436F, 0.489F, 0.574F}},
                                                      {{0.030F, 0.030F, 0.027F},
                                                       {0.083F, 0.077F, 0.066F},
                                                       {0.201F, 0.191F, 0.178F},
                                                       {0.324F, 0.320F, 0.318F},
                                                       {0.511F, 0.519F, 0.535F},
                                                       {0.669F, 0.739F, 0.792F},
                                                       {0.616F, 0.629F, 0.660F}},
                                                      {{0.028F, 0.028F, 0.025F},
                                                       {0.077F, 0.069F, 0.059F},
                                                       {0.205F, 0.188F, 0.171F},
                                                       {0.354F, 0.340F, 0.323F},
                                                       {0.605F, 0.592F, 0.578F},
                                                       {0.925F, 0.950F, 0.915F},
                                                       {0.746F, 0.783F, 0.782F}}};

/// Between `value(i)` at each of the `knots`.
template <class Value>
Vec3 interpolate(std::span<const float> knots, float at, const Value& value) {
    size_t upper = 1;
    while (upper + 1 < knots.size() && knots[upper] < at) ++upper;
    return mix(value(upper - 1), value(upper), saturate((at - knots[upper - 1]) / (knots[upper] - knots[upper - 1])));
}

}  // namespace

Vec3 mitsuba_sun_irradiance(float elevation_degrees, float turbidity) {
    if (elevation_degrees < 0) return {};
    // Kasten 1966, "A new table and approximation formula for the relative optical air mass".
    const float air_mass =
        1 / (std::sin(radians(elevation_degrees)) + 0.15F * std::pow(elevation_degrees + 3.885F, -1.253F));
    return kSunlight *
           exp(interpolate(kTurbidities, turbidity, [](size_t i) { return kOpticalDepths[i]; }) * -air_mass);
}

Vec3 mitsuba_sky_irradiance(float elevation_degrees, float turbidity) {
    if (elevation_degrees < 0) return {};
    return interpolate(kTurbidities, turbidity, [&](size_t row) {
        return interpolate(kElevations, elevation_degrees, [&](size_t column) { return kSkylight[row][column]; });
    });
}

}  // namespace glint
