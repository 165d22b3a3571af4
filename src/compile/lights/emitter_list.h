#pragma once

#include <vector>

#include "compile/lights/emission_maps.h"
#include "compile/lights/light_tree_builder.h"
#include "kernels/scene_view.h"
#include "scene/light.h"

namespace glint {

/// On whichever side is brighter.
float radiance_at(const SceneView& surfaces, const Emitter& emitter, Vec2 uv, uint32_t seed);

Vec3 emitted_color(const Light& light);

/// What all of an object's emitters have in common. A varying one's `emission` is left black.
Emitter object_emitter(const SceneView& surfaces, uint32_t object, bool varies);

/// Lists an object's triangles, or its sphere or disk. A varying one's `emission` is only an estimate, for the tree.
void add_surface_emitters(const SceneView& surfaces, const Emitter& common, std::vector<Emitter>& emitters,
                          EmissionMaps* maps = nullptr);

Emitter punctual_emitter(const Light& light);

/// For any kind but Instance.
LightBounds emitter_bounds(const GeometryView& geometry, const Emitter& emitter);

}  // namespace glint
