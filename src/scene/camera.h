#pragma once

#include <cmath>
#include <string>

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

struct Camera {
    std::string name;
    Affine to_world;  ///< Looks down -Z with +Y up. Scale is ignored; a mirroring is kept.
    Projection projection = Projection::Perspective;
    FovAxis fov_axis = FovAxis::Vertical;
    float fov_degrees = 40;
    float orthographic_size = 2;  ///< From edge to edge, in scene units.
    float aperture_radius = 0;    ///< 0 is a pinhole.
    float focus_distance = 1;
    Vec2 shift{0, 0};  ///< Of the view, to the right and up, in image widths and heights.
    float near_clip = 0, far_clip = kInfinity;
    bool locked = false;  ///< The viewer does not move or change it.

    bool operator==(const Camera&) const = default;
};

}  // namespace glint
