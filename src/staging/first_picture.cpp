#include "staging/first_picture.h"

#include <fmt/core.h>

#include "scene/lighting.h"

namespace glint {
namespace {

bool may_add_studio(const Scene& scene, const RenderOptions& options) {
    const bool chose_view = options.camera || options.look_from || options.look_at || options.all_cameras;
    return scene.sky.kind == SkyKind::None && !options.sky && !chose_view;
}

/// Someone who placed a camera may have meant a night scene.
bool is_dark(const Scene& scene, std::span<const Reading> readings) {
    return dark_share(readings) > (scene.cameras.empty() ? 0.5F : 0.9F);
}

/// Beside a lamp that is thousands of times brighter, a studio of the usual strength would be metered back to black.
float studio_strength(std::span<const Reading> readings) {
    constexpr float kLeastLitShare = 0.1F, kFill = 0.25F;
    std::vector<Reading> lit;
    for (const Reading& reading : readings) {
        if (dark_share({&reading, 1}) == 0) lit.push_back(reading);
    }
    if (1 - dark_share(readings) < kLeastLitShare || !is_blown_out(lit, {})) return 1;
    return max(std::exp2(std::round(-metered_exposure(lit))) * kFill, 1.0F);
}

bool may_blow_out(const Scene& scene) {
    const Sky& sky = scene.sky;
    const bool tame = sky.kind != SkyKind::Map && sky.kind != SkyKind::Daylight;
    return has_lamp(scene) || !tame || max_component(sky.color) * sky.strength > 1;
}

void note_black_sky(const Scene& scene, const RenderOptions& options, Diagnostics& diagnostics) {
    if (scene.sky.kind != SkyKind::None) return;
    if (options.env_strength || options.env_rotation) {
        diagnostics.note("", "the scene has no sky for --env-strength or --env-rotation to change");
    } else if (!options.sky && scene.cameras.empty() && !options.look_from) {
        diagnostics.note("", "the scene has light of its own, so its sky is black (see --sky studio)");
    }
}

}  // namespace

void light_and_meter(Scene& scene, const RenderOptions& options, PictureRequest request, const TakeReadings& take,
                     Diagnostics& diagnostics) {
    Display& display = scene.settings.display;
    std::vector<Reading> readings;
    bool strengthened = false;
    if (request.is_model && may_add_studio(scene, options) && is_dark(scene, readings = take())) {
        const float strength = studio_strength(readings);
        strengthened = strength > 1;
        scene.sky.kind = SkyKind::Studio;
        scene.sky.strength *= strength;
        scene.mends.emplace("dark-models");
        diagnostics.note("", "the model's own lights leave it dark, so the studio sky is added (see --sky none)");
        readings.clear();
    }
    note_black_sky(scene, options, diagnostics);

    // Adaptive sampling and a part use the exposure whatever the output is.
    const bool shown = request.tone_mapped || options.noise_target || options.sample_range;
    const bool asked = scene.settings.auto_exposure;
    if (!shown || !(asked || (request.is_model && !options.exposure && may_blow_out(scene)))) return;
    if (readings.empty()) readings = take();
    if (!asked && !strengthened && !is_blown_out(readings, display)) return;
    display.exposure = metered_exposure(readings);
    if (!asked && options.noise_target) scene.mends.emplace("blown-out-models");
    diagnostics.note("", fmt::format("{}the exposure is metered: --exposure {}",
                                     asked ? "" : "the picture would be blown out, so ", display.exposure));
}

}  // namespace glint
