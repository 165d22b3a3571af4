#include "compile/compiled_scene.h"

namespace glint {
namespace {

CameraData compile_camera(const Camera& camera, float width, float height) {
    const float half_span = camera.projection == Projection::Perspective ? std::tan(radians(camera.fov_degrees) / 2)
                                                                         : camera.orthographic_size / 2;
    const float per_pixel = half_span / spanned_pixels(camera.fov_axis, width, height);
    const Affine& m = camera.to_world;
    return {.to_world = {normalize_or(m.x, {1, 0, 0}), normalize_or(m.y, {0, 1, 0}), normalize_or(m.z, {0, 0, 1}),
                         m.origin},
            .half_extent = {per_pixel * width, per_pixel * height},
            .shift = camera.shift,
            .aperture_radius = camera.aperture_radius,
            .focus_distance = camera.focus_distance,
            .near_clip = camera.near_clip,
            .far_clip = camera.far_clip,
            .projection = camera.projection};
}

}  // namespace

FrameParams frame_params(const Camera& camera, const RenderSettings& settings) {
    return {.camera = compile_camera(camera, float(settings.width), float(settings.height)),
            .width = settings.width,
            .height = settings.height,
            .region = {0, 0, settings.width, settings.height},
            .filter = settings.filter,
            .seed = settings.seed,
            .max_bounces = settings.max_bounces,
            .clamp = settings.clamp,
            .regularization = settings.regularization,
            .transparent_background = settings.transparent_background,
            .traversal_cost = false,
            // What a clamp takes away depends on how paths are sampled, which must then stay the same.
            .learning = settings.learning && settings.clamp == 0 ? Learning::Afresh : Learning::Off,
            .film = {},
            .light_paths = settings.light_paths,
            .photons = settings.photons};
}

}  // namespace glint
