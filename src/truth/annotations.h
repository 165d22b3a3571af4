#pragma once

#include <string>

#include "compile/compiled_scene.h"
#include "truth/centres.h"
#include "truth/instances.h"

namespace glint {

/// JSON with the camera, the classes, and each instance's pixels and 2D box. With `whole` also its pose, its 3D box and
/// its visible fraction. docs/ground-truth.md describes it.
std::string annotate(const Centres& centres, const Scene& scene, const CompiledScene& compiled,
                     const Instances& instances, bool whole);

}  // namespace glint
