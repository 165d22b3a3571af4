// From a point of the scene to the lens and a pixel.
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/path/frame_params.h"

namespace glint {

struct FilteredPixel {
    float index;
    float weight;
};

/// One of the pixels whose filters cover a place on one axis. Serving them all would tie their noise together.
GLINT_HD FilteredPixel choose_pixel(PixelFilter filter, float place, float u) {
    if (filter == PixelFilter::Box) return {floorf(place), 1};
    const float first = floorf(place - 0.5F) - 1;
    float weights[4], total = 0;
    for (int i = 0; i < 4; ++i) total += weights[i] = filter_density(filter, place - (first + float(i) + 0.5F));
    float rest = u * total, index = first;
    for (int i = 0; i < 3; ++i) index += (rest -= weights[i]) >= 0 ? 1.0F : 0.0F;
    return {index, total};
}

struct Sight {
    uint32_t pixel;  ///< Of the region; kNone if none sees the point.
    Vec3 origin;     ///< Of the camera's ray.
    Vec3 towards_lens;
    float per_area;  ///< The pixel's value for a unit of intensity.
};

/// `u` picks the point of the lens (x, y) and the pixel (z, w). This undoes `camera_ray`.
GLINT_HD Sight sight_of(const FrameParams& frame, Vec3 position, Vec4 u) {
    const CameraData& camera = frame.camera;
    const Vec3 local = frame.plan.to_camera.vector(position - camera.to_world.origin);
    const float depth = -local.z;
    if (!(depth > camera.near_clip && depth < camera.far_clip)) return {kNone};
    const bool perspective = camera.projection == Projection::Perspective;
    Vec2 on_plane{local.x, local.y};
    if (camera.aperture_radius > 0)
        on_plane = on_plane - sample_disk({u.x, u.y}) * (camera.aperture_radius * (1 - depth / camera.focus_distance));
    if (perspective) on_plane = on_plane * (1 / depth);
    const Vec2 image{0.5F + 0.5F * on_plane.x / camera.half_extent.x - camera.shift.x,
                     0.5F - 0.5F * on_plane.y / camera.half_extent.y + camera.shift.y};
    if (!(max(fabsf(image.x), fabsf(image.y)) < 4)) return {kNone};

    const FilteredPixel column = choose_pixel(frame.filter, image.x * float(frame.width), u.z);
    const FilteredPixel row = choose_pixel(frame.filter, image.y * float(frame.height), u.w);
    const PixelRegion& region = frame.region;
    const uint32_t x = uint32_t(int(column.index)) - region.x, y = uint32_t(int(row.index)) - region.y;
    if (x >= region.width || y >= region.height) return {kNone};

    const Ray ray = camera_ray(camera, image, {u.x, u.y});
    const float pixel_area = (2 * camera.half_extent.x / float(frame.width)) *
                             (2 * camera.half_extent.y / float(frame.height)) * (perspective ? sqr(depth) : 1);
    const float slant = fabsf(dot(cross(camera.to_world.x, camera.to_world.y), ray.direction));
    return {y * region.width + x, ray.origin, -ray.direction, column.weight * row.weight / (pixel_area * slant)};
}

}  // namespace glint
