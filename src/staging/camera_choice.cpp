#include "staging/camera_choice.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "staging/best_side.h"
#include "staging/framing.h"
#include "staging/name_list.h"

namespace glint {
namespace {

size_t find_camera(const Scene& scene, const std::string& wanted) {
    const auto named = std::ranges::find(scene.cameras, wanted, &Camera::name);
    if (named != scene.cameras.end()) return named - scene.cameras.begin();
    const int64_t index = parse_integer(wanted).value_or(-1);
    if (index >= 0 && index < std::ssize(scene.cameras)) return index;
    throw InputError(fmt::format("--camera: there is no '{}'; the scene has {}", wanted, list_names(scene.cameras)));
}

void apply_lens(Camera& camera, const RenderOptions& options) {
    if (options.fov || options.orthographic || options.fisheye) camera.fov_axis = FovAxis::Vertical;
    if (options.fov) camera.set_projection(Projection::Perspective);
    if (options.orthographic) camera.set_projection(Projection::Orthographic);
    if (options.fisheye) camera.set_projection(Projection::Fisheye);
    if (options.panorama) camera.set_projection(Projection::Panoramic);
    camera.fov_degrees = options.fov.value_or(options.fisheye.value_or(camera.fov_degrees));
    camera.aperture_radius = options.aperture.value_or(camera.aperture_radius);
    if (is_wide(camera.projection) && camera.aperture_radius > 0)
        throw InputError("--aperture: a fisheye or panoramic camera has none");
}

void aim(Camera& camera, const Scene& scene, const RenderOptions& options) {
    const Vec3 from = options.look_from ? from_anchor(*options.look_from, scene.anchor) : camera.to_world.origin;
    const Vec3 up = options.up.value_or(Vec3{0, 1, 0});
    if (options.look_from || options.look_at) {
        const Vec3 target =
            options.look_at ? from_anchor(*options.look_at, scene.anchor) : model_bounds(scene).center();
        camera.to_world = look_at(from, target, up);
        if (const float distance = length(target - from); distance > 0) camera.focus_distance = distance;
    } else if (options.up) {
        camera.to_world = translation(from) * look_at({0, 0, 0}, -camera.to_world.z, up);
    }
}

}  // namespace

bool frames_the_model(const Scene& scene, const RenderOptions& options) {
    return (scene.cameras.empty() || (options.stage && !options.camera)) && !options.look_from;
}

Camera choose_camera(const Scene& scene, const RenderOptions& options, Diagnostics& diagnostics) {
    const size_t index = options.camera ? find_camera(scene, *options.camera) : scene.active_camera;
    Camera camera =
        index < scene.cameras.size() ? scene.cameras[index] : three_quarter_camera(options.up.value_or(Vec3{0, 1, 0}));
    apply_lens(camera, options);
    if (frames_the_model(scene, options)) {
        const std::vector<Vec3> points = outline_points(scene);
        if (shows_only_its_back(scene, points, camera))
            camera.to_world = look_at({0, 0, 0}, camera.to_world.z, up_axis(options));
        camera = frame_points(camera, points, scene, options);
        if (!options.stage)
            diagnostics.note("", "the scene has no camera, so a three-quarter view frames it (see --look-from)");
    }
    aim(camera, scene, options);
    if (options.orthographic > 0.0F) {
        camera.orthographic_size = *options.orthographic;
    } else if (options.orthographic) {
        camera = frame_points(camera, outline_points(scene), scene, options);
    }
    camera.focus_distance = options.focus_distance.value_or(camera.focus_distance);
    return camera;
}

void take_size(RenderSettings& settings, const Camera& camera, const RenderOptions& options) {
    if (camera.width == 0 || options.size) return;
    settings.width = camera.width;
    settings.height = camera.height;
}

Camera frame_points(const Camera& camera, std::span<const Vec3> points, const Scene& scene,
                    const RenderOptions& options) {
    return fit_camera(camera, points, aspect_ratio(scene.settings), options.stage ? kStageFill : kFill);
}

}  // namespace glint
