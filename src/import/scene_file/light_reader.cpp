#include "import/scene_file/light_reader.h"

#include <algorithm>

#include "scene/blackbody.h"

namespace glint::scene_file {
namespace {

/// "power" stands in for "intensity".
float read_intensity(const JsonValue& json, const Lamp& lamp, float otherwise) {
    refuse_together(json, "power", {"intensity"});
    const JsonValue* power = json.find("power");
    if (!power) return otherwise;
    const float intensity = float(power->number(0)) / lamp.power_per_intensity();
    if (!is_finite(intensity)) power->fail("the light is too small for this power");
    return intensity;
}

/// As it was typed, where the round trip through the intensity would change its last digit.
float read_power(const JsonValue& json, const Lamp& lamp, float intensity) {
    return json.find("power") ? float(json.at("power").number()) : intensity * lamp.power_per_intensity();
}

/// Its +Z is the direction.
AffineD frame_along(const Vec3d& position, Vec3 direction) {
    AffineD frame = to_double(look_at({0, 0, 0}, -direction));
    frame.origin = position;
    return frame;
}

void add_point_light(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, LightKind kind) {
    Light light{.name = std::string(kLampNames[size_t(kind)]), .kind = kind};
    change_light(light, json, with_entry_keys({"type", "position", "direction", "look_at"}));
    refuse_together(json, "look_at", {"direction"});
    if (const JsonValue* direction = json.find("direction")) light.direction = read_direction(*direction);
    const Vec3d position = read_position(json);
    if (const JsonValue* target = json.find("look_at"))
        light.direction = read_line_of_sight(*target, position, parent ? Vec3d{} : scene.anchor);
    entry.stance = {frame_along(position, light.direction)};
    if (const JsonValue* target = json.find("look_at")) entry.stance.target = read_point(*target);
    light.position = from_anchor(parent ? parent->world.exact.point(position) : position, scene.anchor);
    if (parent) light.direction = parent->world.rounded.vector(light.direction);
    if (std::abs(length_squared(light.direction) - 1) > 1e-6F)
        light.direction = normalize_or(light.direction, {0, -1, 0});
    light.visible = entry.shown;
    entry.lamp = lamp_of(light);
    entry.lamp->power = read_power(json, *entry.lamp, light.intensity);
    scene.lights.push_back(std::move(light));
}

/// A black shape that emits from its front.
void add_area_light(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, ObjectReader& objects,
                    MaterialReader& materials) {
    const JsonValue& type = json.at("type");
    Light light{.name = type.text() + " light"};
    bool visible_to_camera = true;
    Fields fields = light_fields(light);
    const Keys used{"name", "color", "intensity", "temperature", "visible"};
    std::erase_if(fields, [&](const Field& field) { return std::ranges::find(used, field.key) == used.end(); });
    fields.push_back(flag("visible_to_camera", visible_to_camera));
    read_fields(json, fields, with_entry_keys(with_transform_keys({"type", "radius", "size", "power"})));

    const PreciseAffine local = read_transform(json);
    entry.stance = read_stance(json);
    Lamp& lamp = entry.lamp.emplace(lamp_of(light));
    lamp.type = LampType(type.choice(kLampNames));
    lamp.visible_to_camera = visible_to_camera;
    const Vec3 size = read_shape_size(json, type.text()) * (lamp.type == LampType::Rectangle ? 1 : 2);
    const Vec3 scale = entry.stance.scale ? abs(to_float(*entry.stance.scale))
                                          : Vec3{length(local.rounded.x), length(local.rounded.y), 1};
    lamp.size = {size.x * scale.x, size.y * scale.y};
    light.intensity = read_intensity(json, lamp, light.intensity);
    lamp.power = read_power(json, lamp, light.intensity);

    Material material = matte({0, 0, 0});
    material.name = light.name;
    material.emits_on_back = false;
    material.set(Param::EmissionColor,
                 light.temperature > 0 ? light.color * blackbody_color(light.temperature) : light.color);
    material.set(Param::EmissionLuminance, light.intensity);

    Object object = objects.read_shape(json, type, parent ? parent->world * local : local);
    object.name = light.name;
    object.visible = entry.shown;
    object.movable = entry.movable;
    object.visible_to_camera = visible_to_camera;
    object.material = materials.add_other(std::move(material), {MaterialHome::Kind::OfLight});
    scene.objects.push_back(std::move(object));
}

}  // namespace

void change_light(Light& light, const JsonValue& json, Keys other_keys) {
    other_keys.emplace_back("power");
    read_fields(json, light_fields(light), std::move(other_keys));
    light.intensity = read_intensity(json, lamp_of(light), light.intensity);
}

void add_light(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, Node& node,
               ObjectReader& objects, MaterialReader& materials) {
    const auto type = LampType(json.at("type").choice(kLampNames));
    const bool has_area = Lamp{type}.has_area();
    node.kind = has_area ? NodeKind::AreaLight : NodeKind::Light;
    node.index = uint32_t(has_area ? scene.objects.size() : scene.lights.size());
    has_area ? add_area_light(scene, json, entry, parent, objects, materials)
             : add_point_light(scene, json, entry, parent, LightKind(type));
}

}  // namespace glint::scene_file
