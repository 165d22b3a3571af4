#include "compile/compiled_scene.h"

namespace glint {
namespace {

/// OpenCV's matrix for a sensor that is tilted about x and then y, followed by the skew.
void set_sensor(Distortion& lens, float about_x, float about_y, float skew) {
    const float cx = std::cos(about_x), sx = std::sin(about_x), cy = std::cos(about_y), sy = std::sin(about_y);
    const Vec3 turn[]{{cy, sy * sx, -sy * cx}, {0, cx, sx}, {sy, -cy * sx, cy * cx}};
    lens.sensor[1] = turn[1] * turn[2].z - turn[2] * turn[1].z;
    lens.sensor[0] = turn[0] * turn[2].z - turn[2] * turn[0].z + lens.sensor[1] * skew;
    lens.sensor[2] = turn[2];
}

/// The first radius, in steps of angle, at which the radial part no longer grows.
float first_fold(const Distortion& lens, bool fisheye, float widest_angle) {
    constexpr int kSteps = 512, kHalvings = 16;
    const Distortion radial{
        .radial = lens.radial, .divisor = lens.divisor, .sensor = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const auto radius = [&](float angle) { return fisheye ? angle : std::tan(angle); };
    float angle = 0, reached = 0, step = widest_angle / kSteps;
    for (int halvings = 0; halvings < kHalvings && angle < widest_angle;) {
        const float trial = min(angle + step, widest_angle);
        if (const Jet x = distort(radial, {radius(trial), 0}).x; trial > angle && x.dx > 0 && x.value >= reached) {
            angle = trial;
            reached = x.value;
        } else {
            step /= 2;
            ++halvings;
        }
    }
    return radius(angle);
}

Distortion compile_distortion(const Camera& camera) {
    const auto& c = camera.distortion;
    const bool fisheye = camera.projection == Projection::Fisheye;
    Distortion lens =
        fisheye ? Distortion{{c[0], c[1], c[2], c[3]}}
                : Distortion{{c[0], c[1], c[4], 0}, {c[5], c[6], c[7]}, {c[2], c[3]}, {c[8], c[9], c[10], c[11]}};
    set_sensor(lens, c[12], c[13], camera.skew);
    lens.widest = first_fold(lens, fisheye, radians(fisheye ? camera.image_circle_degrees / 2 : 89.9F));
    return lens;
}

Vec2 half_extent(const Camera& camera, float width, float height) {
    if (camera.projection == Projection::Panoramic) return {kPi, kPi / 2};
    const float half_angle = radians(camera.fov_degrees) / 2;
    const float half_span = camera.projection == Projection::Perspective ? std::tan(half_angle)
                            : camera.projection == Projection::Fisheye   ? half_angle
                                                                         : camera.orthographic_size / 2;
    const float per_pixel = half_span / spanned_pixels(camera.fov_axis, width * camera.pixel_aspect, height);
    return {per_pixel * width * camera.pixel_aspect, per_pixel * height};
}

CameraData compile_camera(const Camera& camera, float width, float height) {
    const bool wide = is_wide(camera.projection), panoramic = camera.projection == Projection::Panoramic;
    const bool curved = camera.is_curved();
    const Affine& m = camera.to_world;
    return {.to_world = {normalize_or(m.x, {1, 0, 0}), normalize_or(m.y, {0, 1, 0}), normalize_or(m.z, {0, 0, 1}),
                         m.origin},
            .half_extent = half_extent(camera, width, height),
            .shift = panoramic ? Vec2{0, 0} : camera.shift,
            .aperture_radius = wide ? 0 : camera.aperture_radius,
            .focus_distance = camera.focus_distance,
            .near_clip = camera.near_clip,
            .far_clip = camera.far_clip,
            .projection = camera.projection,
            .curved = curved,
            .distortion = curved && !panoramic ? compile_distortion(camera) : Distortion{}};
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
