#pragma once

#include "kernels/camera/camera_data.h"
#include "kernels/geometry/ray.h"
#include "kernels/math/elementary.h"
#include "kernels/math/tables.h"
#include "kernels/sampling/warp.h"

namespace glint {

/// An offset from the pixel's centre, distributed as the filter is, so that every sample has weight 1.
GLINT_HD float sample_filter(const Tables& tables, PixelFilter filter, float u) {
    switch (filter) {
        case PixelFilter::Tent: return sample_tent(u);
        case PixelFilter::Gaussian: return tables.gaussian_filter.at(u);
        case PixelFilter::BlackmanHarris: return tables.blackman_harris_filter.at(u);
        case PixelFilter::Center: return 0;
        case PixelFilter::Box: break;
    }
    return u - 0.5F;
}

/// Of `sample_filter`, for the filters that are wider than a pixel.
GLINT_HD float filter_density(PixelFilter filter, float offset) {
    if (filter == PixelFilter::Tent) return max(1 - fabsf(offset), 0.0F);
    if (filter == PixelFilter::Gaussian) return max(decay(2 * sqr(offset)) - 3.354626e-4F, 0.0F) * (1 / 1.251893F);
    const float once = unit_circle(offset * (1.0F / 3)).x, twice = 2 * sqr(once) - 1, thrice = once * (2 * twice - 1);
    const float window = 0.35875F + 0.48829F * once + 0.14128F * twice + 0.01168F * thrice;
    return fabsf(offset) < 1.5F ? window * (1 / (3 * 0.35875F)) : 0;
}

/// Where a point of the image lies on the plane that `half_extent` is measured in.
GLINT_HD Vec2 on_image_plane(const CameraData& camera, Vec2 image) {
    return {(2 * (image.x + camera.shift.x) - 1) * camera.half_extent.x,
            (1 - 2 * (image.y - camera.shift.y)) * camera.half_extent.y};
}

/// `image` runs from (0, 0) at the top left to (1, 1). The default `lens_sample` is the lens's centre.
GLINT_HD Ray camera_ray(const CameraData& camera, Vec2 image, Vec2 lens_sample = {0.5F, 0.5F}) {
    Vec2 on_plane = on_image_plane(camera, image);
    const bool perspective = camera.projection == Projection::Perspective;
    Vec3 origin = perspective ? Vec3{0, 0, 0} : Vec3{on_plane.x, on_plane.y, 0};
    Vec3 per_depth = perspective ? Vec3{on_plane.x, on_plane.y, -1} : Vec3{0, 0, -1};
    if (camera.aperture_radius > 0) {
        Vec2 lens = sample_disk(lens_sample) * camera.aperture_radius;
        origin += {lens.x, lens.y, 0};
        per_depth -= Vec3{lens.x, lens.y, 0} / camera.focus_distance;
    }
    Vec3 direction = camera.to_world.vector(per_depth);
    const float stretch = length(direction);
    return {camera.to_world.point(origin + per_depth * camera.near_clip),
            (camera.far_clip - camera.near_clip) * stretch, direction / stretch, 0};
}

}  // namespace glint
