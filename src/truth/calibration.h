#pragma once

#include <array>
#include <vector>

#include "import/precise_affine.h"
#include "kernels/path/frame_params.h"
#include "scene/scene.h"

namespace glint {

/// A frame's camera in OpenCV's terms: it looks along +Z with +Y down. The top left pixel's centre is (0.5, 0.5).
struct Calibration {
    /// Of the scene's active camera. For a crop, pixels count from the crop's corner.
    Calibration(const Scene& scene, const FrameParams& of);

    /// From the user's coordinates to pixels. NaN if the lens cannot look that way.
    std::array<double, 2> project(const Vec3d& point) const;

    FrameParams frame;
    std::array<Vec3d, 3> intrinsics;  ///< Rows.
    std::vector<double> distortion;   ///< 4 for a fisheye, and else 5, 8, 12 or 14.
    AffineD world_to_camera;
};

}  // namespace glint
