#pragma once

#include <span>

#include "edit/product.h"
#include "settings/options.h"

namespace glint {

/// The share of the picture's tighter side that a model fills. The stage leaves room for its shadow.
inline constexpr float kFill = 0.9F, kStageFill = 0.8F;

/// Points whose hull holds the model: its vertices or, where instances make those too many, the corners of boxes.
/// Shadow catchers and the stage's ground are left out, unless there is nothing else.
std::vector<Vec3> outline_points(const Scene& scene);
/// The same over the whole animation, so that frames rendered on different machines agree.
std::vector<Vec3> points_in_motion(Scene scene);

/// `scene_bounds`, without the stage's ground.
Bounds model_bounds(const Scene& scene);

inline float aspect_ratio(const RenderSettings& settings) { return float(settings.width) / float(settings.height); }
inline Vec3 up_axis(const RenderOptions& options) { return normalize_or(options.up.value_or(Vec3{}), {0, 1, 0}); }

/// A model's right, up and front.
Affine level_frame(Vec3 up);

/// From the front, towards the right and up.
struct Side {
    float azimuth_degrees = 35, elevation_degrees = 22;
};

/// It looks at the origin, with the default lens.
Camera camera_on(Side side, const Affine& level);
inline Camera three_quarter_camera(Vec3 up = {0, 1, 0}) { return camera_on({}, level_frame(up)); }

/// Keeps the camera's direction and lens, and moves it until the points, centred, just fit an image of that width
/// over height. It is focused on their middle, and an orthographic one gets its size.
Camera fit_camera(Camera camera, std::span<const Vec3> points, float aspect, float fill = kFill);

}  // namespace glint
