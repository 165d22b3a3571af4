// What gives light in a scene.
#pragma once

#include "scene/scene.h"

namespace glint {

/// Whether the material, its back or what it blends emits.
bool gives_light(const Scene& scene, uint32_t material);

/// Whether a visible lamp or surface gives light.
bool has_lamp(const Scene& scene);

/// Whether there is something to see and all of it is unlit, as a scan is. Its colours are then meant as they stand.
bool is_all_unlit(const Scene& scene);

}  // namespace glint
