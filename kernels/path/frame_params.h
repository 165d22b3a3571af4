#pragma once

#include "kernels/camera/camera_data.h"
#include "kernels/film/film.h"

namespace glint {

/// A rectangle of pixels, from the image's top left.
struct PixelRegion {
    uint32_t x, y, width, height;

    GLINT_HD uint32_t pixel_count() const { return width * height; }
};

enum class Learning : uint32_t {
    Off,
    Afresh,  ///< A sample's bits depend on nothing that the device did before.
    Onward,  ///< What earlier frames learnt of the scene serves until this one knows as much.
    /// Made by the device itself. Each pixel of the region stands for a random one in its part of the whole image, and
    /// its paths leave trails.
    Training,
};

/// Everything besides the scene that decides a frame's pixels.
struct FrameParams {
    CameraData camera;
    uint32_t width, height;
    PixelRegion region;  ///< What the film covers. Kernels number its pixels row by row from 0.
    PixelFilter filter;
    uint32_t seed;
    uint32_t max_bounces;
    float clamp;           ///< The most that indirect light may add to a sample at once; 0 for no limit.
    float regularization;  ///< The least roughness seen after a rough bounce; 0 for none.
    bool transparent_background;
    /// Instead of light, radiance holds the camera ray's nodes visited (red) and triangles tested (green).
    bool traversal_cost;
    Learning learning;
    FilmLayout film;
    LightPaths light_paths;
    bool photons;

    // A device sets these for some of the frame's samples.
    bool from_lights;  ///< Its paths are light paths. A pass's pixels are then their numbers.
    LightPathPlan plan;

    /// Its paths have a CameraEnd.
    GLINT_HD bool weighs() const { return plan.count > 0 && !plan.last_resort && !from_lights; }
    GLINT_HD uint32_t paths_in_sample() const { return from_lights ? plan.count : region.pixel_count(); }
};

}  // namespace glint
