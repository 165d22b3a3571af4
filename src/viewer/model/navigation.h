#pragma once

#include <optional>

#include "kernels/geometry/ray.h"
#include "scene/camera.h"
#include "viewer/pixels.h"

namespace glint::viewer {

/// Where the camera is, in the terms of `--look-from`, `--look-at` and `--up`, so that a command line gives the very
/// same rays. It orbits about `at`.
struct Viewpoint {
    Vec3 from{0, 0, 1}, at{0, 0, 0}, up{0, 1, 0};
    bool mirrored = false;

    float distance() const { return length(at - from); }
    Affine to_world() const;
    bool operator==(const Viewpoint&) const = default;
};

/// The same view, with the pivot at this distance. Up is +Y or +Z if the camera is level with either.
Viewpoint viewpoint_of(const Affine& to_world, float distance);

/// Angles are in radians, rightwards and downwards as the pointer moves. Both stop short of the poles.
Viewpoint orbit(Viewpoint view, Vec2 angles);
Viewpoint look_around(Viewpoint view, Vec2 angles);
/// Moves camera and pivot together, by an offset along the camera's axes.
Viewpoint travel(Viewpoint view, Vec3 offset);
/// Multiplies the distance to the pivot.
Viewpoint dolly(Viewpoint view, float factor);
/// Keeps the direction, and fits the sphere around the bounds into a cone of this tangent.
Viewpoint frame(Viewpoint view, const Bounds& bounds, float half_angle_tangent);

/// Between the world and a picture whose top left is (0, 0) and bottom right (1, 1), through a pinhole.
class Projector {
public:
    Projector(const Camera& camera, Size size);

    const CameraData& camera() const { return camera_; }
    /// Along the camera's axis; for a wide one, the distance.
    float depth(Vec3 point) const;
    /// Half the width and height that the picture covers at a depth.
    Vec2 half_extent(float depth) const;
    /// Nothing for a point behind the camera.
    std::optional<Vec2> project(Vec3 point) const;
    Vec3 unproject(Vec2 position, float depth) const;
    /// Between the clipping planes, and through the middle of the lens.
    Ray ray(Vec2 position) const;

private:
    CameraData camera_;
};

/// The same picture at this size, with the field of view given vertically as `--fov` gives it.
Camera with_vertical_fov(Camera camera, Size size);

}  // namespace glint::viewer
