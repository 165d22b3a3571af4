// From a file and options to a scene that is ready to render.
#pragma once

#include "settings/options.h"
#include "staging/import_cache.h"

namespace glint {

using ImportProgress = decltype(ImportOptions::progress);

/// Imports a scene and applies the options. Afterwards `scene.cameras[scene.active_camera]` is the one to render
/// from, added at the end if the file had no such camera. With `strict`, a warning is thrown as an InputError.
Scene load_scene(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                 const ImportProgress& progress = {});

/// `load_scene`, but with the cameras left as the file has them.
Scene load_without_camera(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                          ImportCache& cache, const ImportProgress& progress = {});

/// Overrides the settings and the sky, and marks shadow catchers.
void apply_options(Scene& scene, const RenderOptions& options, Diagnostics& diagnostics);

/// The scene's camera that the options pick, with their overrides; or one that frames the model.
Camera choose_camera(const Scene& scene, const RenderOptions& options, Diagnostics& diagnostics);

/// Whether `choose_camera` places the camera by the model's shape.
bool frames_the_model(const Scene& scene, const RenderOptions& options);

/// Whether anything visible gives light: the sky, a lamp or a surface.
bool has_light(const Scene& scene);

}  // namespace glint
