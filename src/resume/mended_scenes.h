#pragma once

#include "resume/mends.h"

namespace glint {

/// The mends that may change the scene's picture: those that its importers named, and those that its contents suggest.
MendNames mends_bearing_on(const Scene& scene);

}  // namespace glint
