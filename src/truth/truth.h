// A dataset's labels, from where the ray through each pixel's centre hits.
#pragma once

#include "compile/compiled_scene.h"
#include "image/image.h"
#include "layers/film.h"
#include "settings/options.h"

namespace glint {

/// Throws an InputError if `add_truth` would, so that no render is lost to it.
void check_truth(const Scene& scene, const RenderOptions& options);

/// The attribute that holds the JSON of `annotate`, if any layer has to do with instances.
inline constexpr const char* kLabelsAttribute = "glint/labels";

/// Adds the layers that the options want. `film` holds `FilmChannel::Hit`, and annotations need the BVH.
void add_truth(Image& image, const Film& film, const Scene& scene, const CompiledScene& compiled,
               const RenderOptions& options);

}  // namespace glint
