// The pixels of thumbnails. A function returns soon after its `abandon` becomes true, with a picture of no use.
#pragma once

#include <atomic>

#include "scene/scene.h"
#include "viewer/pixels.h"

namespace glint::viewer {

inline constexpr Size kThumbnailSize{96, 96}, kSkyThumbnailSize{192, 96};

/// Path traces the first material of a scene that has no objects, on a ball half a unit across. A back is shown on a
/// smaller ball.
Pixels paint_material(Scene scene, const std::atomic<bool>& abandon);

/// A whole image, or a unit square of a checker or noise. An image of integers looks as it does in an image viewer.
Pixels paint_texture(const Texture& texture, const std::atomic<bool>& abandon);

/// Equirectangular, as the sky lies in the world.
Pixels paint_sky(Sky sky);

}  // namespace glint::viewer
