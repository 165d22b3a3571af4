#pragma once

#include "import/mitsuba/plugin.h"

namespace glint::mitsuba {

struct SunPosition {
    float east, north, up;
};

/// Towards the sun at the emitter's time and place.
SunPosition read_sun_position(const Plugin& emitter);

}  // namespace glint::mitsuba
