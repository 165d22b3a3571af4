// `--stage`: a product shot of any model.
#pragma once

#include "base/diagnostics.h"
#include "settings/options.h"

namespace glint {

/// Hides the scene's lamps, fog and floor, and gives it a ground, the studio sky and a camera of its own, which becomes
/// the active one. A model's glowing parts count as lamps only if they stand apart from it.
void set_stage(Scene& scene, const RenderOptions& options, bool is_model, Diagnostics& diagnostics);

/// The ground shows only its shadows against a transparent background. Returns whether that changed anything.
bool match_stage_ground(std::span<Object> objects, bool transparent);

}  // namespace glint
