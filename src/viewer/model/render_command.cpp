#include "viewer/model/render_command.h"

#include <algorithm>

#include "settings/option_values.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSavedCameraName = "Viewer";

void describe_settings(RenderOptions& options, const RenderSettings& settings, const RenderSettings& loaded) {
    const auto if_changed = [&](auto& option, auto field) {
        if (settings.*field != loaded.*field) option = settings.*field;
    };
    options.size = {settings.width, settings.height};
    options.spp = settings.spp;
    options.time.reset();
    if_changed(options.seed, &RenderSettings::seed);
    if_changed(options.max_bounces, &RenderSettings::max_bounces);
    if_changed(options.filter, &RenderSettings::filter);
    if_changed(options.clamp, &RenderSettings::clamp);
    if_changed(options.regularize, &RenderSettings::regularization);
    if (settings.display.exposure != loaded.display.exposure) options.exposure = settings.display.exposure;
    if (settings.display.tone_map != loaded.display.tone_map) options.tone_map = settings.display.tone_map;
    if_changed(options.transparent, &RenderSettings::transparent_background);
}

/// Returns whether the options give all of the camera.
bool describe_camera(RenderOptions& options, const std::vector<Camera>& cameras, const Vec3d& anchor,
                     const Shot& shot) {
    const Camera camera = with_vertical_fov(shot.camera, {shot.settings.width, shot.settings.height});
    options.camera.reset();
    options.look_from = options.look_at = std::nullopt;
    options.up.reset();
    options.fov = options.orthographic = options.aperture = options.focus_distance = std::nullopt;
    if (const auto same = std::ranges::find(cameras, shot.camera); same != cameras.end()) {
        options.camera = std::to_string(same - cameras.begin());
        return true;
    }
    options.look_from = user_point(shot.viewpoint.from, anchor);
    options.look_at = user_point(shot.viewpoint.at, anchor);
    if (shot.viewpoint.up != Vec3{0, 1, 0}) options.up = shot.viewpoint.up;
    if (camera.projection == Projection::Perspective) options.fov = camera.fov_degrees;
    if (camera.projection == Projection::Orthographic) options.orthographic = camera.orthographic_size;

    // Clipping has no option: it comes from the scene's camera that the options start from.
    const auto clips_alike = [&](const Camera& other) {
        return other.near_clip == camera.near_clip && other.far_clip == camera.far_clip;
    };
    const auto base = std::ranges::find_if(cameras, clips_alike);
    if (base != cameras.end() && cameras.size() > 1) options.camera = std::to_string(base - cameras.begin());
    if (camera.aperture_radius > 0 || !cameras.empty()) options.aperture = camera.aperture_radius;
    if (camera.aperture_radius > 0) options.focus_distance = camera.focus_distance;
    return !shot.viewpoint.mirrored && (cameras.empty() ? clips_alike({}) : base != cameras.end());
}

/// Returns whether the options give all of the sky.
bool describe_sky(RenderOptions& options, const Sky& sky, const Sky& loaded) {
    if (sky.strength != loaded.strength) options.env_strength = sky.strength;
    if (sky.rotation_degrees != loaded.rotation_degrees) options.env_rotation = sky.rotation_degrees;
    Sky given = loaded;
    given.strength = sky.strength;
    given.rotation_degrees = sky.rotation_degrees;
    if (given == sky) return true;

    given = {.kind = sky.kind, .color = sky.color, .strength = sky.strength, .map = sky.map, .file = sky.file};
    options.env_rotation = given.rotation_degrees = sky.rotation_degrees;
    options.env_strength = sky.strength;
    options.env_color = sky.color;
    options.env = sky.kind == SkyKind::Map ? std::optional(sky.file) : std::nullopt;
    options.sky = sky.kind == SkyKind::Map || sky.kind == SkyKind::Color ? std::nullopt : std::optional(sky.kind);
    return given == sky;
}

}  // namespace

RenderCommand render_command(const Scene& loaded, const RenderOptions& opened_with, const Scene& edited,
                             const Shot& shot) {
    RenderCommand command{opened_with, {}};
    const auto expect = [&](bool expressed, const char* what) {
        if (!expressed) command.left_out.emplace_back(what);
    };
    describe_settings(command.options, shot.settings, loaded.settings);
    command.options.denoise = shot.denoise;
    expect(describe_camera(command.options, loaded.cameras, edited.anchor, shot), "camera");
    expect(describe_sky(command.options, edited.sky, loaded.sky), "sky");
    expect(edited.objects == loaded.objects && edited.meshes == loaded.meshes, "objects");
    expect(edited.materials == loaded.materials && edited.textures == loaded.textures, "materials");
    expect(edited.lights == loaded.lights, "lights");
    expect(edited.fog == loaded.fog, "fog");
    if (command.options.env) command.options.env = fs::absolute(*command.options.env);
    return command;
}

std::string command_line(const fs::path& scene, const RenderOptions& options) {
    std::vector<std::string> words{"glint", "render", fs::absolute(scene).lexically_normal().string()};
    for (std::string& argument : to_arguments(options)) words.push_back(std::move(argument));
    words.insert(words.end(), {"-o", "render.png"});
    return shell_line(words);
}

Scene with_shot(Scene scene, const Shot& shot) {
    scene.settings = shot.settings;
    auto camera = std::ranges::find(scene.cameras, shot.camera);
    if (camera == scene.cameras.end()) {
        std::erase_if(scene.cameras, [](const Camera& other) { return other.name == kSavedCameraName; });
        camera = scene.cameras.insert(scene.cameras.end(), shot.camera);
        camera->name = kSavedCameraName;
    }
    scene.active_camera = uint32_t(camera - scene.cameras.begin());
    return scene;
}

}  // namespace glint::viewer
