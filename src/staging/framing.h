#pragma once

#include <span>

#include "scene/scene.h"

namespace glint {

/// Points whose hull holds the model: its vertices or, where instances make those too many, the corners of boxes.
/// Shadow catchers are left out, unless there is nothing else.
std::vector<Vec3> outline_points(const Scene& scene);

/// A camera above, in front and to the right of the origin, with the default lens.
Camera three_quarter_camera(Vec3 up = {0, 1, 0});

/// Keeps the camera's direction and lens, and moves it until the points, centred, just fit an image of that width
/// over height. It is focused on their middle, and an orthographic one gets its size.
Camera fit_camera(Camera camera, std::span<const Vec3> points, float aspect);

}  // namespace glint
