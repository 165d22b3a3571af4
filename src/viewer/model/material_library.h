// The materials of assets/library, which the program holds.
#pragma once

#include "scene/scene.h"

namespace glint::viewer {

/// Its materials are the library's, in order.
const Scene& library_scene();
/// As a scene file spells it.
std::string library_definition(uint32_t material);

}  // namespace glint::viewer
