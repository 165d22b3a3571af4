// A dataset's labels, from where the ray through each pixel's centre hits.
#pragma once

#include <string>

#include "compile/compiled_scene.h"
#include "image/image.h"
#include "layers/film.h"
#include "settings/options.h"

namespace glint {

/// Throws an InputError if `add_truth` would, so that no render is lost to it.
void check_truth(const Scene& scene, const RenderOptions& options);

/// Adds the layers that the options want. `film` holds `FilmChannel::Hit`, and annotations need the BVH. Returns the
/// JSON that it has put in the header as "glint/labels", or nothing if no layer has to do with instances.
std::string add_truth(Image& image, const Film& film, const Scene& scene, const CompiledScene& compiled,
                      const RenderOptions& options);

}  // namespace glint
