// How much light the `sunsky` of Mitsuba 3.9.1 gives, as measured from it. Both are black once the sun has set.
#pragma once

#include "kernels/math/vector.h"

namespace glint {

/// On a plane that faces the sun.
Vec3 mitsuba_sun_irradiance(float elevation_degrees, float turbidity);
/// On level ground, without the sun.
Vec3 mitsuba_sky_irradiance(float elevation_degrees, float turbidity);

/// Its haze is thinner than that of an Atmosphere with the same turbidity.
inline float turbidity_like_mitsubas(float turbidity) { return 1 + 0.3F * (turbidity - 1); }

}  // namespace glint
