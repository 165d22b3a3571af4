#pragma once

#include "scene/scene.h"
#include "scene/tree.h"

namespace glint::viewer {

/// What is selected at the start.
inline constexpr NodeId kBuiltinSubject{3};

/// A still life of a little over 100,000 triangles in a photographer's studio.
Scene builtin_scene();

}  // namespace glint::viewer
