// What the Add menu makes, and edits that touch more than one field of a material.
#pragma once

#include "edit/draft.h"

namespace glint::viewer {

enum class Addition { Sphere, Cube, Plane, RectangleLight, DiskLight, SphereLight, PointLight, SpotLight, Sun };
inline constexpr std::array kAdditionNames{
    "Sphere", "Cube", "Plane", "Rectangle light", "Disk light", "Sphere light", "Point light", "Spot light", "Sun"};

/// Shapes of radius `size` go at `focus`; lights go above it, and are aimed at it.
NodeId add(SceneDraft& draft, Addition addition, const Vec3d& focus, float size);

/// A blend needs two other materials, which this makes if it has none.
void set_model(Scene& scene, uint32_t material, MaterialModel model);
/// Whether `material` is `other`, or uses it as its back or in a blend: `other` may then not use it in turn.
bool depends_on(const Scene& scene, uint32_t material, uint32_t other);
/// Gives the input a new texture. A colour becomes white, so that the texture shows as it is.
void attach_texture(Scene& scene, uint32_t material, Param param, Texture texture);

}  // namespace glint::viewer
