#pragma once

#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "kernels/camera/camera_data.h"

namespace glint {

/// The side of the image that a camera's field of view, or its orthographic size, spans.
enum class FovAxis { Vertical, Horizontal, Diagonal, Smaller, Larger };

/// The length of that side.
inline float spanned_pixels(FovAxis axis, float width, float height) {
    switch (axis) {
        case FovAxis::Horizontal: return width;
        case FovAxis::Diagonal: return std::hypot(width, height);
        case FovAxis::Smaller: return min(width, height);
        case FovAxis::Larger: return max(width, height);
        case FovAxis::Vertical: break;
    }
    return height;
}

inline constexpr std::string_view kProjectionNames[]{"perspective", "orthographic", "fisheye", "panoramic"};

struct Camera {
    std::string name;
    Affine to_world;  ///< Looks down -Z with +Y up. Scale is ignored; a mirroring is kept.
    Projection projection = Projection::Perspective;
    FovAxis fov_axis = FovAxis::Vertical;
    float fov_degrees = 40;       ///< Before distortion.
    float orthographic_size = 2;  ///< From edge to edge, in scene units.
    float aperture_radius = 0;    ///< 0 is a pinhole.
    float focus_distance = 1;
    Vec2 shift{0, 0};        ///< Of the view, to the right and up, in image widths and heights.
    float pixel_aspect = 1;  ///< A pixel's width over its height.
    float skew = 0;          ///< Pixels' widths by which the image shears rightwards, for each such width downwards.
    /// As OpenCV orders them: k1, k2, p1, p2, k3 to k6, s1 to s4, and the tilts. A fisheye has k1 to k4.
    std::array<float, 14> distortion{};
    float image_circle_degrees = 360;  ///< A fisheye shows black beyond a cone of this full angle.
    uint32_t width = 0, height = 0;    ///< The size of image that it was calibrated for, if any.
    float near_clip = 0, far_clip = kInfinity;
    bool locked = false;  ///< The viewer does not move or change it.

    bool distorts() const { return skew != 0 || distortion != decltype(distortion){}; }
    bool is_curved() const { return is_wide(projection) || (projection == Projection::Perspective && distorts()); }
    /// Another kind of lens starts without this one's distortion.
    void set_projection(Projection wanted) {
        if (wanted == projection) return;
        projection = wanted;
        distortion = {};
        skew = 0;
        if (is_wide(wanted)) aperture_radius = 0;
        if (wanted != Projection::Fisheye && fov_degrees >= 180) fov_degrees = Camera().fov_degrees;
    }

    bool operator==(const Camera&) const = default;
};

}  // namespace glint
