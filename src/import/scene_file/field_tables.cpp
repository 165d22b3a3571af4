#include "import/scene_file/field_tables.h"

#include "base/text.h"
#include "settings/stored_settings.h"

namespace glint::scene_file {
namespace {

constexpr std::string_view kTextureKinds[]{"image", "checker", "noise"};
constexpr std::string_view kWraps[]{"repeat", "clamp", "mirror"};
constexpr std::string_view kModels[]{"layered", "conductor", "dielectric", "thin_dielectric",
                                     "plastic", "boundary",  "blend"};
constexpr std::string_view kMicrofacets[]{"ggx", "beckmann"};
constexpr std::string_view kFalloffs[]{"squared_cosine", "linear_angle"};
constexpr std::string_view kProjections[]{"perspective", "orthographic"};
constexpr std::string_view kFovAxes[]{"vertical", "horizontal", "diagonal", "smaller", "larger"};

constexpr double kTiny = 1e-30;

Field uv_set(Texture& texture) {
    return {"uv_set", [&](const JsonValue& json) { texture.uv_set = uint8_t(json.integer(0, 1)); },
            [&] { return std::to_string(texture.uv_set); }};
}

}  // namespace

Fields texture_fields(Texture& texture) {
    return {choice("type", texture.kind, kTextureKinds),
            flag("srgb", texture.srgb),
            flag("nearest", texture.nearest),
            choice("wrap_u", texture.wrap_u, kWraps),
            choice("wrap_v", texture.wrap_v, kWraps),
            uv_set(texture),
            pair("u_axis", texture.transform.u),
            pair("v_axis", texture.transform.v),
            pair("offset", texture.transform.origin),
            color("color_a", texture.color_a),
            color("color_b", texture.color_b),
            number("frequency", texture.noise_frequency, 0),
            count("octaves", texture.noise_octaves, 1, 16)};
}

Fields medium_fields(Medium& medium) {
    return {color("absorption", medium.absorption), color("scattering", medium.scattering),
            number("anisotropy", medium.anisotropy, -1, 1)};
}

Fields material_fields(Material& material) {
    return {text("name", material.name),
            choice("model", material.model, kModels),
            flag("thin_walled", material.thin_walled),
            flag("vertex_emission", material.vertex_emission),
            flag("gltf_inputs", material.gltf_inputs),
            flag("vertex_colors", material.vertex_colors),
            flag("vertex_alpha", material.vertex_alpha),
            flag("unlit", material.unlit),
            flag("reflects_on_back", material.reflects_on_back),
            flag("emits_on_back", material.emits_on_back),
            flag("culls_back", material.culls_back),
            number("alpha_cutoff", material.alpha_cutoff, 0),
            choice("microfacets", material.microfacets, kMicrofacets),
            flag("nonlinear", material.nonlinear),
            count("priority", material.priority, 0, 255)};
}

Fields object_fields(Object& object) {
    return {text("name", object.name),
            flag("visible", object.visible),
            flag("inside_out", object.inside_out),
            flag("shadow_catcher", object.shadow_catcher),
            flag("fixed_tangents", object.fixed_tangents),
            flag("visible_to_camera", object.visible_to_camera)};
}

Fields light_fields(Light& light) {
    return {text("name", light.name),
            color("color", light.color),
            number("intensity", light.intensity, 0),
            number("temperature", light.temperature, 0, 1e6),
            number("inner_angle", light.inner_degrees, 0, 180),
            number("outer_angle", light.outer_degrees, 0, 180),
            choice("falloff", light.falloff, kFalloffs),
            number("angular_diameter", light.diameter_degrees, 0, 180),
            flag("visible", light.visible)};
}

Fields sky_fields(Sky& sky) {
    return {color("color", sky.color),
            number("strength", sky.strength, 0),
            number("rotation", sky.rotation_degrees),
            flag("rows_touch_poles", sky.rows_touch_poles),
            flag("mitsuba_daylight", sky.mitsuba_daylight),
            number("sun_elevation", sky.sun_elevation_degrees, -90, 90),
            number("sun_azimuth", sky.sun_azimuth_degrees),
            number("turbidity", sky.turbidity, 1, 10),
            number("sun_scale", sky.sun_scale, 0),
            number("sky_scale", sky.sky_scale, 0)};
}

Fields camera_fields(Camera& camera) {
    return {text("name", camera.name),
            choice("projection", camera.projection, kProjections),
            number("fov", camera.fov_degrees, 1e-6, 179.999),
            choice("fov_axis", camera.fov_axis, kFovAxes),
            number("orthographic_size", camera.orthographic_size, kTiny),
            number("aperture", camera.aperture_radius, 0),
            number("focus_distance", camera.focus_distance, kTiny),
            pair("shift", camera.shift),
            number("near_clip", camera.near_clip, 0),
            number("far_clip", camera.far_clip, kTiny),
            flag("locked", camera.locked)};
}

Fields settings_fields(RenderSettings& settings) {
    Fields fields;
    for (const StoredSetting& stored : stored_settings()) {
        fields.push_back({stored.key, [&](const JsonValue& json) { stored.read(settings, json); },
                          [&] { return stored.write(settings); }});
    }
    return fields;
}

bool is_image_name(const JsonValue& input) {
    return input.is_string() && input.text().find('.') != std::string::npos && !parse_double(input.text());
}

Members write_options(const ImportOptions& options) {
    Members members, defines;
    if (options.time) members.emplace_back("time", number_text(*options.time));
    if (!options.animation.empty()) members.emplace_back("animation", json_string(options.animation));
    if (!options.variant.empty()) members.emplace_back("variant", json_string(options.variant));
    for (const auto& [name, value] : options.defines) defines.emplace_back(name, json_string(value));
    if (!defines.empty()) members.emplace_back("defines", object_text(defines));
    return members;
}

}  // namespace glint::scene_file
