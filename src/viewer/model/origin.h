#pragma once

#include "staging/load.h"
#include "viewer/model/file_watcher.h"
#include "viewer/pixels.h"

namespace glint::viewer {

/// Where the document came from.
struct Origin {
    std::filesystem::path file;  ///< Empty for the built-in scene.
    RenderOptions options;
    std::vector<Diagnostic> diagnostics;
    FileWatcher watcher;
    /// Of a scene file's text, as last read or written here. After loading, only the thread that saves uses the value.
    std::shared_ptr<size_t> fingerprint;
    /// What models may not read: one file from each folder.
    std::vector<std::filesystem::path> refused;
    bool changed_on_disk = false;
};

struct Loaded {
    Scene scene;  ///< Settled.
    Camera camera;
    Origin origin;
};

/// `fit` is the picture that a default camera frames the model for, if not the scene's own.
Loaded load(const std::filesystem::path& file, const RenderOptions& options, std::optional<Size> fit,
            const ImportProgress& progress);

bool is_scene_file(const std::filesystem::path& file);
size_t fingerprint_of(std::string_view text);

/// The files that the scene has read, and the places of those that it lacks.
std::vector<std::filesystem::path> files_to_watch(const Scene& scene);

}  // namespace glint::viewer
