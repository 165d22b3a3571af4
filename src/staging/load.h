// From a file and options to a scene that is ready to render.
#pragma once

#include "settings/options.h"
#include "staging/camera_choice.h"
#include "staging/import_cache.h"

namespace glint {

using ImportProgress = decltype(ImportOptions::progress);

/// Imports a scene and applies the options. Afterwards `scene.cameras[scene.active_camera]` is the one to render
/// from, added at the end if the file had no such camera. With `strict`, a warning is thrown as an InputError.
Scene load_scene(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                 const ImportProgress& progress = {});

/// `load_scene`, up to where a camera is chosen.
Scene load_without_camera(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                          ImportCache& cache, const ImportProgress& progress = {});

/// The two halves of that, before and after the import. `name` stands for the scene in messages.
ImportOptions import_options(const RenderOptions& options);
Scene prepare_scene(Scene scene, const std::filesystem::path& name, const RenderOptions& options,
                    Diagnostics& diagnostics, ImportCache& cache);

/// What `strict` does.
void refuse_warnings(const std::filesystem::path& path, const Diagnostics& diagnostics);

/// Stands the scene upright and on the stage, overrides the settings and the sky, and marks shadow catchers.
void apply_options(Scene& scene, const RenderOptions& options, Diagnostics& diagnostics);

/// The last step of `load_scene`, for one tone-mapped picture: see first_picture.h.
void light_and_meter(Scene& scene, const Camera& camera, const RenderOptions& options, Diagnostics& diagnostics,
                     ImportCache& cache);

/// Whether it was read from a model file, as against a scene file or a Mitsuba scene.
bool is_model(const Scene& scene);

}  // namespace glint
