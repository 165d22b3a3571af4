#pragma once

#include "kernels/math/portable.h"

namespace glint {

enum class LightPaths : uint32_t {
    Off,
    Auto,
    On,    ///< Every technique, whatever the pilot finds.
    Only,  ///< Camera paths keep only the light that no light path can bring.
};

}  // namespace glint
