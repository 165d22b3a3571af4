#include "staging/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "staging/framing.h"

namespace glint {
namespace {

template <class T>
void override_with(T& setting, const std::optional<T>& option) {
    if (option) setting = *option;
}

/// The first few names, for a message.
template <class T>
std::string list_names(const std::vector<T>& entries) {
    constexpr size_t kShown = 12;
    std::string names;
    for (size_t i = 0; i < std::min(entries.size(), kShown); ++i) {
        names += fmt::format("{}{} '{}'", i == 0 ? "" : ", ", i, entries[i].name);
    }
    if (entries.size() > kShown) names += fmt::format(" and {} more", entries.size() - kShown);
    return entries.empty() ? "none" : names;
}

void apply_sky(Scene& scene, const RenderOptions& options, Diagnostics& diagnostics, ImportCache& cache) {
    Sky& sky = scene.sky;
    if (options.env) {
        sky = {.kind = SkyKind::Map, .map = cache.sky(*options.env), .file = *options.env};
        scene.files.push_back(*options.env);
    } else if (options.sky || options.env_color) {
        sky = {.kind = options.sky.value_or(SkyKind::Color)};
    } else if (!has_light(scene)) {
        sky = {.kind = SkyKind::Studio};
        diagnostics.note("", "the scene has no light, so the studio sky lights it (see --env and --sky)");
    } else if (sky.kind == SkyKind::None && scene.cameras.empty() && !options.look_from) {
        // A downloaded model often has one glowing part, and is otherwise black without a word.
        diagnostics.note("", "the scene has light of its own, so its sky is black (see --sky studio)");
    }
    override_with(sky.color, options.env_color);
    override_with(sky.strength, options.env_strength);
    override_with(sky.rotation_degrees, options.env_rotation);
    if (sky.kind == SkyKind::None && (options.env_strength || options.env_rotation)) {
        diagnostics.note("", "the scene has no sky for --env-strength or --env-rotation to change");
    }
}

void mark_shadow_catcher(Scene& scene, const std::string& name) {
    bool found = false;
    for (Object& object : scene.objects) {
        if (object.name == name) found = object.shadow_catcher = true;
    }
    if (!found) {
        throw InputError(fmt::format("--shadow-catcher: no object is named '{}'; the scene has {}", name,
                                     list_names(scene.objects)));
    }
}

void apply_to_scene(Scene& scene, const RenderOptions& options, Diagnostics& diagnostics, ImportCache& cache) {
    apply_settings(scene.settings, options);
    apply_sky(scene, options, diagnostics, cache);
    for (const std::string& name : options.shadow_catchers) mark_shadow_catcher(scene, name);
}

void refuse_warnings(const std::filesystem::path& path, const Diagnostics& diagnostics) {
    std::string warnings;
    for (const Diagnostic& entry : diagnostics.entries()) {
        if (entry.severity == Severity::Warning) warnings += "\n  " + to_string(entry);
    }
    if (!warnings.empty()) throw InputError(fmt::format("{}: refused by --strict:{}", path.string(), warnings));
}

bool gives_light(const Scene& scene, uint32_t index, int depth = 0) {
    if (index >= scene.materials.size() || depth > 16) return false;
    const Material& material = scene.materials[index];
    return material.emits() || gives_light(scene, material.back, depth + 1) ||
           gives_light(scene, material.blend[0], depth + 1) || gives_light(scene, material.blend[1], depth + 1);
}

size_t find_camera(const Scene& scene, const std::string& wanted) {
    const auto named = std::ranges::find(scene.cameras, wanted, &Camera::name);
    if (named != scene.cameras.end()) return named - scene.cameras.begin();
    const int64_t index = parse_integer(wanted).value_or(-1);
    if (index >= 0 && index < std::ssize(scene.cameras)) return index;
    throw InputError(fmt::format("--camera: there is no '{}'; the scene has {}", wanted, list_names(scene.cameras)));
}

void apply_lens(Camera& camera, const RenderOptions& options) {
    if (options.fov || options.orthographic) camera.fov_axis = FovAxis::Vertical;
    if (options.fov) camera.projection = Projection::Perspective;
    if (options.orthographic) camera.projection = Projection::Orthographic;
    override_with(camera.fov_degrees, options.fov);
    override_with(camera.aperture_radius, options.aperture);
}

void aim(Camera& camera, const Scene& scene, const RenderOptions& options) {
    const Vec3 from = options.look_from ? from_anchor(*options.look_from, scene.anchor) : camera.to_world.origin;
    const Vec3 up = options.up.value_or(Vec3{0, 1, 0});
    if (options.look_from || options.look_at) {
        const Vec3 target =
            options.look_at ? from_anchor(*options.look_at, scene.anchor) : scene_bounds(scene).center();
        camera.to_world = look_at(from, target, up);
        if (const float distance = length(target - from); distance > 0) camera.focus_distance = distance;
    } else if (options.up) {
        camera.to_world = translation(from) * look_at({0, 0, 0}, -camera.to_world.z, up);
    }
}

}  // namespace

bool has_light(const Scene& scene) {
    return scene.sky.kind != SkyKind::None || std::ranges::any_of(scene.lights, &Light::visible) ||
           std::ranges::any_of(scene.objects, [&](const Object& object) {
               return object.visible && gives_light(scene, object.material);
           });
}

bool frames_the_model(const Scene& scene, const RenderOptions& options) {
    return scene.cameras.empty() && !options.look_from;
}

Camera choose_camera(const Scene& scene, const RenderOptions& options, Diagnostics& diagnostics) {
    const size_t index = options.camera ? find_camera(scene, *options.camera) : scene.active_camera;
    Camera camera =
        index < scene.cameras.size() ? scene.cameras[index] : three_quarter_camera(options.up.value_or(Vec3{0, 1, 0}));
    apply_lens(camera, options);
    const float aspect = float(scene.settings.width) / float(scene.settings.height);
    if (frames_the_model(scene, options)) {
        camera = fit_camera(camera, outline_points(scene), aspect);
        diagnostics.note("", "the scene has no camera, so a three-quarter view frames it (see --look-from)");
    }
    aim(camera, scene, options);
    if (options.orthographic > 0.0F) {
        camera.orthographic_size = *options.orthographic;
    } else if (options.orthographic) {
        camera = fit_camera(camera, outline_points(scene), aspect);
    }
    override_with(camera.focus_distance, options.focus_distance);
    return camera;
}

void apply_options(Scene& scene, const RenderOptions& options, Diagnostics& diagnostics) {
    ImportCache cache;
    apply_to_scene(scene, options, diagnostics, cache);
}

Scene load_without_camera(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                          ImportCache& cache, const ImportProgress& progress) {
    check_options(options);
    const ImportOptions import{.time = options.frame_range ? 0 : options.animation_time,
                               .animation = options.animation.value_or(""),
                               .variant = options.variant.value_or(""),
                               .defines = options.defines,
                               .allowed_folders = options.allow_paths,
                               .progress = progress};
    Scene scene = cache.scene(path, import, diagnostics);
    if (options.strict) refuse_warnings(path, diagnostics);
    apply_to_scene(scene, options, diagnostics, cache);
    return scene;
}

Scene load_scene(const std::filesystem::path& path, const RenderOptions& options, Diagnostics& diagnostics,
                 const ImportProgress& progress) {
    ImportCache cache;
    Scene scene = load_without_camera(path, options, diagnostics, cache, progress);
    Camera camera = choose_camera(scene, options, diagnostics);
    const auto same = std::ranges::find(scene.cameras, camera);
    scene.active_camera = uint32_t(same - scene.cameras.begin());
    if (same == scene.cameras.end()) {
        if (!frames_the_model(scene, options)) camera.name = "command line";
        scene.cameras.push_back(std::move(camera));
    }
    return scene;
}

}  // namespace glint
