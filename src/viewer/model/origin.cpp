#include "viewer/model/origin.h"

#include <set>

#include "base/files.h"
#include "base/json.h"
#include "edit/changes.h"
#include "import/scene_file/unresolved.h"
#include "viewer/model/builtin_scene.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> refused_files(const Scene& scene) {
    std::set<fs::path> folders;
    std::vector<fs::path> files;
    for (const LostFile& lost : scene.lost_files) {
        if (!lost.refused.empty() && folders.insert(lost.refused.parent_path()).second) files.push_back(lost.refused);
    }
    return files;
}

}  // namespace

Loaded load(const fs::path& file, const RenderOptions& options, std::optional<Size> fit,
            const ImportProgress& progress) {
    const auto started = fs::file_time_type::clock::now();
    Origin origin{file, options};
    // Taken first, so that an edit made during the import counts as one made after it.
    if (is_scene_file(file))
        origin.fingerprint = std::make_shared<size_t>(fingerprint_of(read_file(file, kMaxJsonBytes)));
    Diagnostics diagnostics;
    ImportCache cache;
    Scene scene = file.empty() ? builtin_scene() : load_without_camera(file, options, diagnostics, cache, progress);
    if (file.empty()) apply_options(scene, options, diagnostics);
    const RenderSettings settings = scene.settings;
    if (fit) scene.settings = {.width = fit->width, .height = fit->height};
    Camera camera = choose_camera(scene, options, diagnostics);
    scene.settings = settings;
    light_and_meter(scene, camera, options, diagnostics, cache);
    origin.diagnostics = diagnostics.entries();
    origin.watcher = FileWatcher(files_to_watch(scene), started);
    origin.refused = refused_files(scene);
    if (options.stage && !options.camera) scene.cameras.at(scene.active_camera) = camera;
    const auto own = size_t(std::ranges::find(scene.cameras, camera) - scene.cameras.begin());
    Scene settled = settle(scene);
    camera.to_world.origin = from_anchor(scene.anchor + to_double(camera.to_world.origin), settled.anchor);
    if (own < settled.cameras.size()) camera = settled.cameras[own];
    return {std::move(settled), camera, std::move(origin)};
}

bool is_scene_file(const fs::path& file) { return lowercase_extension(file) == ".json"; }

size_t fingerprint_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::vector<fs::path> files_to_watch(const Scene& scene) {
    std::vector<fs::path> files = scene.files;
    for (fs::path& lost : lost_paths(scene)) files.push_back(std::move(lost));
    return files;
}

}  // namespace glint::viewer
