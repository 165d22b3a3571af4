#include "import/mitsuba/emitters.h"

#include <fmt/core.h>

#include "import/mitsuba/sun_position.h"
#include "import/mitsuba/textures.h"

namespace glint::mitsuba {
namespace {

/// Mitsuba's maps have +Z in the middle and -X in the right half, where ours have +X and +Z.
constexpr Affine kMapAxes{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 0}};
/// The sky of Mitsuba 3 has +Z up.
constexpr Affine kYUpToZUp{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, 0}};

Vec3 read_emission(const Document& document, const Plugin& emitter, std::string_view name) {
    return read_color(document, emitter, name, splat(1), Role::Emission);
}

Light read_light(const Document& document, const Plugin& emitter, const Vec3d& anchor) {
    const Affine to_world = emitter.transform("to_world").about(anchor);
    Light light{.name =
                    emitter.id.empty() ? fmt::format("{} at line {}", emitter.type, emitter.place.line) : emitter.id};
    const bool directional = emitter.type == "directional";
    const Vec3 color = read_emission(document, emitter, directional ? "irradiance" : "intensity");
    light.intensity = max_component(color);
    if (light.intensity > 0) light.color = color / light.intensity;
    const std::optional<Vec3d> position = emitter.type == "point" ? emitter.point("position") : std::nullopt;
    light.position = position ? from_anchor(*position, anchor) : to_world.origin;
    light.direction =
        normalize_or(directional ? emitter.vector("direction").value_or(to_world.z) : to_world.z, splat(0));
    if (emitter.type != "point" && light.direction == splat(0)) emitter.place.fail("the light has no direction");
    if (directional) light.kind = LightKind::Sun;
    if (emitter.type == "spot") {
        light.kind = LightKind::Spot;
        light.falloff = SpotFalloff::LinearAngle;
        light.outer_degrees = emitter.number("cutoff_angle", 20, 0, 180);
        light.inner_degrees = emitter.number("beam_width", 0.75F * light.outer_degrees, 0, light.outer_degrees);
    }
    return light;
}

Affine read_orientation(const Plugin& emitter) {
    const Affine m = emitter.transform("to_world").rounded;
    if (!is_finite(inverse(m))) emitter.place.fail("the sky's transform has no inverse");
    const Vec3 y = normalize(m.y);
    const Vec3 x = normalize(m.x - y * dot(m.x, y));
    return {x, y, cross(x, y) * (m.determinant() < 0 ? -1.0F : 1.0F), {0, 0, 0}};
}

Sky read_map(const Document& document, const Plugin& emitter) {
    emitter.ignore({"mis_compensation", "cache"});
    Sky sky{.kind = SkyKind::Map,
            .strength = emitter.number("scale", 1, 0),
            .file = document.require_file(emitter),
            .rows_touch_poles = true,
            .orientation = read_orientation(emitter) * kMapAxes};
    const DecodedBitmap decoded = document.context.load_bitmap(sky.file);
    if (!decoded.bitmap) emitter.place.fail(decoded.error);
    sky.map = decoded.bitmap;
    return sky;
}

/// In the axes of our sky.
Vec3 read_sun_direction(const Plugin& emitter, const Affine& orientation) {
    if (const std::optional<Vec3> direction = emitter.vector("sun_direction"))
        return normalize_or(orientation.transposed_vector(*direction), {0, 1, 0});
    const auto [east, north, up] = read_sun_position(emitter);
    if (emitter.place.file->before_version_2) return {east, up, -north};
    return kYUpToZUp.transposed_vector({-north, -east, up});
}

Sky read_daylight(const Document& document, const Plugin& emitter) {
    const Affine axes = emitter.place.file->before_version_2 ? Affine{} : kYUpToZUp;
    const float scale = emitter.number("scale", 1, 0);
    Sky sky{.kind = SkyKind::Daylight,
            .orientation = read_orientation(emitter) * axes,
            .turbidity = emitter.number("turbidity", 3, 1, 10),
            .sun_scale = emitter.type == "sky" ? 0 : emitter.number("sun_scale", scale, 0),
            .sky_scale = emitter.type == "sun" ? 0 : emitter.number("sky_scale", scale, 0),
            .mitsuba_daylight = true};
    const Vec3 sun = read_sun_direction(emitter, sky.orientation);
    sky.sun_elevation_degrees = 90 - degrees(safe_acos(sun.y));
    sky.sun_azimuth_degrees = degrees(atan2f(sun.z, sun.x));
    emitter.ignore({"resolution", "complex_sun"});
    document.warn(emitter.place, emitter.description() + " is approximated by glint's daylight, at the same strength");
    document.context.mends.emplace("mitsuba-daylight");
    return sky;
}

/// Old scenes have one emitter for the sun and one for the sky. The sun's says where both have it.
bool join_daylight(const Document& document, const Plugin& emitter, Sky& sky) {
    const bool adds_sun = emitter.type == "sun" && sky.sun_scale == 0;
    if (sky.kind != SkyKind::Daylight || !(adds_sun || (emitter.type == "sky" && sky.sky_scale == 0))) return false;
    Sky other = read_daylight(document, emitter);
    if (adds_sun) std::swap(sky, other);
    sky.sky_scale = other.sky_scale;
    return true;
}

}  // namespace

void read_emitter(const Document& document, const Plugin& emitter, Scene& scene) {
    const std::string& type = emitter.type;
    if (type == "area") return;
    emitter.ignore({"sampling_weight"});
    emitter.child("medium");
    if (type == "point" || type == "spot" || type == "directional")
        return scene.lights.push_back(read_light(document, emitter, scene.anchor));
    const bool daylight = type == "sunsky" || type == "timed_sunsky" || type == "sky" || type == "sun";
    if (type != "constant" && type != "envmap" && !daylight) return document.unsupported(emitter, "it is left out");
    if (join_daylight(document, emitter, scene.sky)) return;
    if (scene.sky.kind != SkyKind::None) {
        emitter.ignore_all();
        return document.warn(emitter.place, "left out a second sky");
    }
    if (type == "constant") {
        emitter.ignore({"to_world"});
        scene.sky = {.kind = SkyKind::Color, .color = read_emission(document, emitter, "radiance")};
    } else {
        scene.sky = daylight ? read_daylight(document, emitter) : read_map(document, emitter);
    }
}

}  // namespace glint::mitsuba
