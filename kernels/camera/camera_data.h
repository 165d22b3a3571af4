#pragma once

#include "kernels/camera/distortion.h"
#include "kernels/math/affine.h"

namespace glint {

enum class Projection : uint32_t {
    Perspective,
    Orthographic,
    Fisheye,    ///< The image plane's radius is the angle from the axis.
    Panoramic,  ///< Its coordinates are longitude and latitude.
};

/// Whether it can see behind itself. Its depths are then distances, and it has no aperture.
GLINT_HD bool is_wide(Projection projection) { return projection >= Projection::Fisheye; }

/// Radii in pixels: 0.5, 1, 2 (four deviations of 0.5, as in Mitsuba) and 1.5.
enum class PixelFilter : uint32_t { Box, Tent, Gaussian, BlackmanHarris, Center };

struct CameraData {
    Affine to_world;   ///< Looks down -Z with +Y up; the axes have unit length.
    Vec2 half_extent;  ///< Of the image, at distance 1 in perspective.
    Vec2 shift;        ///< Of the view, to the right and up, in image widths and heights.
    float aperture_radius, focus_distance;
    float near_clip, far_clip;
    Projection projection;
    uint32_t curved;  ///< It is wide or distorts, so no matrix describes it. Only then is `distortion` read.
    Distortion distortion;

    bool operator==(const CameraData&) const = default;
};

}  // namespace glint
