#pragma once

#include "kernels/math/affine.h"

namespace glint {

enum class Projection : uint32_t { Perspective, Orthographic };

/// Radii in pixels: 0.5, 1, 2 (four deviations of 0.5, as in Mitsuba) and 1.5.
enum class PixelFilter : uint32_t { Box, Tent, Gaussian, BlackmanHarris, Center };

struct CameraData {
    Affine to_world;   ///< Looks down -Z with +Y up; the axes have unit length.
    Vec2 half_extent;  ///< Of the image, at distance 1 in perspective.
    Vec2 shift;        ///< Of the view, to the right and up, in image widths and heights.
    float aperture_radius, focus_distance;
    float near_clip, far_clip;
    Projection projection;

    bool operator==(const CameraData&) const = default;
};

}  // namespace glint
