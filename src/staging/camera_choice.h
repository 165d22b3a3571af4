#pragma once

#include "base/diagnostics.h"
#include "settings/options.h"

namespace glint {

/// The scene's camera that the options pick, with their overrides; or one that frames the model.
Camera choose_camera(const Scene& scene, const RenderOptions& options, Diagnostics& diagnostics);

/// Whether `choose_camera` places the camera by the model's shape.
bool frames_the_model(const Scene& scene, const RenderOptions& options);

/// `fit_camera` for the scene's picture, with the margin that the options call for.
Camera frame_points(const Camera& camera, std::span<const Vec3> points, const Scene& scene,
                    const RenderOptions& options);
/// A calibrated camera decides the size of the image, unless the options do.
void take_size(RenderSettings& settings, const Camera& camera, const RenderOptions& options);

}  // namespace glint
