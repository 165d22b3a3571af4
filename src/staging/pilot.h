// A thumbnail that tells how a picture will be lit, before it is rendered.
#pragma once

#include "compile/compiled_scene.h"
#include "layers/metering.h"

namespace glint {

/// Reads the surfaces that the camera sees, or the sky if it sees none. It always takes the same samples on the CPU,
/// so that what is decided from it holds for any device, seed, size, crop and sample range.
std::vector<Reading> read_pilot(const Scene& scene, const Camera& camera, CompiledScene& compiled, unsigned threads);

}  // namespace glint
