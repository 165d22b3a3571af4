// A model never comes out all black or all white for want of options.
#pragma once

#include <functional>

#include "base/diagnostics.h"
#include "layers/metering.h"
#include "settings/options.h"

namespace glint {

struct PictureRequest {
    bool is_model;     ///< The file is a model, and not a scene that was lit on purpose.
    bool tone_mapped;  ///< Some output is, or may come to be.
};

/// Pilot renders of the scene as it now is.
using TakeReadings = std::function<std::vector<Reading>()>;

/// Adds the studio sky to a model that its own lights leave dark, and meters the picture if that is asked for or if a
/// model would be blown out or in deep shade. Takes readings only where they could change something.
void light_and_meter(Scene& scene, const RenderOptions& options, PictureRequest request, const TakeReadings& take,
                     Diagnostics& diagnostics);

}  // namespace glint
