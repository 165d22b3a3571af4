#include "edit/lamps.h"

#include "import/scene_file/camera_reader.h"
#include "import/scene_file/field_tables.h"

namespace glint {
namespace {

using namespace scene_file;

Light as_light(const Lamp& lamp) {
    Light light{.color = lamp.color, .temperature = lamp.temperature};
    if (lamp.type == LampType::Sun) light.diameter_degrees = lamp.diameter_degrees;
    if (lamp.type != LampType::Spot) return light;
    light.inner_degrees = lamp.inner_degrees;
    light.outer_degrees = lamp.outer_degrees;
    light.falloff = lamp.falloff;
    return light;
}

/// `scale` is that of its pose, which multiplies what is written.
void write_size(JsonDraft& json, const Lamp& lamp, const Vec3d& scale) {
    const Vec2 size{lamp.size.x / float(std::abs(scale.x)), lamp.size.y / float(std::abs(scale.y))};
    const bool is_round = lamp.type != LampType::Rectangle;
    json.erase(is_round ? "size" : "radius");
    json.set(is_round ? "radius" : "size", is_round           ? number_text(size.x / 2)
                                           : size.x == size.y ? number_text(size.x)
                                                              : list_text({number_text(size.x), number_text(size.y)}));
}

void write_lamp(JsonDraft& json, const Lamp& before, const Lamp& lamp, const Vec3d& scale) {
    set_keys(json, write_fields(as_light(lamp), as_light(before), light_fields));
    const bool reshaped = lamp.type != before.type || (lamp.has_area() && lamp.size != before.size);
    if (reshaped && lamp.has_area()) write_size(json, lamp, scale);
    if (reshaped || lamp.power != before.power) {
        const bool by_intensity = json.find("intensity") != nullptr;
        json.set(by_intensity ? "intensity" : "power",
                 number_text(lamp.power / (by_intensity ? lamp.power_per_intensity() : 1)));
    }
    if (!lamp.has_area() || lamp.visible_to_camera == before.visible_to_camera) return;
    lamp.visible_to_camera ? json.erase("visible_to_camera") : void(json.set("visible_to_camera", "false"));
}

/// Takes away the keys that the new type lacks, and keeps the light where it is.
void change_type(JsonDraft& json, const Lamp& before, const Lamp& lamp, const AffineD& local) {
    json.set("type", json_string(kLampNames[size_t(lamp.type)]));
    erase_keys(json, {"inner_angle", "outer_angle", "falloff", "angular_diameter"});
    if (lamp.has_area() == before.has_area()) return;
    erase_keys(json, {"direction", "facing", "rotate", "scale", "matrix", "size", "radius", "visible_to_camera"});
    json.member("position", vector_text(tidy(local.origin)));
    if (json.find("look_at") == nullptr)
        json.set(lamp.has_area() ? "facing" : "direction", vector_text(normalize_or(to_float(local.z), {0, -1, 0})));
}

Members lens_keys(const Camera& camera, const Camera& before) {
    Camera lens = camera;
    lens.to_world = before.to_world;
    return write_fields(lens, before, camera_fields);
}

}  // namespace

Lamp lamp_of(const Scene& scene, NodeId light) {
    if (light.part == 0) return scene.origin->entry(light).lamp.value();
    return lamp_of(scene.lights[(*scene.tree)[scene.tree->find(light)].index]);
}

void set_lamp(SceneDraft& draft, NodeId light, const Lamp& wanted) {
    Lamp before = lamp_of(draft.scene(), light), lamp = wanted;
    if (light.part != 0) lamp.type = before.type;
    if (lamp == before) return;
    JsonDraft& json = draft.keys(light);
    const bool keeps_scale = lamp.has_area() && before.has_area();
    if (lamp.type != before.type) {
        change_type(json, before, lamp, draft.origin().entry(light).stance.local);
        before = {.type = before.type,
                  .color = before.color,
                  .temperature = before.temperature,
                  .visible_to_camera = before.visible_to_camera};
    }
    const Vec3d scale = keeps_scale ? pose_of(draft.scene(), light).scale : Vec3d{1, 1, 1};
    if (lamp.has_area() && lamp.type != LampType::Rectangle)
        lamp.size.y = lamp.size.x * float(std::abs(scale.y / scale.x));
    write_lamp(json, before, lamp, scale);
}

NodeId add_lamp(SceneDraft& draft, const std::string& name, const Lamp& lamp, const Sight& sight, NodeId parent) {
    const NodeId id = draft.add(List::Lights,
                                object_text({{"type", json_string(kLampNames[size_t(lamp.type)])},
                                             {"name", json_string(name)},
                                             {"position", vector_text(tidy(sight.from))},
                                             {"look_at", vector_text(tidy(sight.at))}}),
                                parent);
    write_lamp(draft.keys(id), {.power = -1}, lamp, {1, 1, 1});
    return id;
}

float power_for(LampType type, float irradiance, float distance) {
    if (type == LampType::Sun) return irradiance;
    const bool is_flat = type == LampType::Rectangle || type == LampType::Disk;
    return (is_flat ? 1 : 4.0F) * kPi * irradiance * distance * distance;
}

void spell_out_intrinsics(JsonDraft& json, const Camera& camera) {
    if (json.find("intrinsics") == nullptr) return;
    json.erase("intrinsics");
    for (const auto& [key, value] : write_all_fields(camera, camera_fields)) {
        if (std::ranges::count(kIntrinsicKeys, key) > 0) json.set(key, value);
    }
}

void set_lens(SceneDraft& draft, NodeId camera, Camera lens) {
    const Camera& before = draft.scene().cameras[draft.node(camera).index];
    lens.name = before.name;
    JsonDraft& json = draft.keys(camera);
    const Members changed = lens_keys(lens, before);
    const auto is_intrinsic = [](const auto& key) {
        return key.first == "size" || key.first == "projection" || std::ranges::count(kIntrinsicKeys, key.first) > 0;
    };
    if (std::ranges::any_of(changed, is_intrinsic)) spell_out_intrinsics(json, before);
    set_keys(json, changed);
    if (camera.part == 0 && !is_finite(lens.far_clip)) json.erase("far_clip");
    if (camera.part == 0 && !lens.locked) json.erase("locked");
}

void set_camera(SceneDraft& draft, NodeId camera, const Camera& lens, const Sight& sight) {
    aim_node(draft, camera, sight);
    draft.update();  // Its focus may have followed its target.
    set_lens(draft, camera, lens);
}

NodeId add_camera(SceneDraft& draft, const Camera& lens, const Sight& sight) {
    const NodeId id =
        draft.add(List::Cameras,
                  object_text({{"name", json_string(lens.name)}, {"position", "[0, 0, 1]"}, {"look_at", "[0, 0, 0]"}}));
    draft.update();
    set_camera(draft, id, lens, sight);
    return id;
}

NodeId add_light(SceneDraft& draft, const Light& light, const Vec3d& anchor) {
    const Light plain{.name = std::string(kLampNames[size_t(light.kind)])};
    Members members(1, {"type", json_string(plain.name)});
    if (const Vec3d position = user_point(light.position, anchor); position != Vec3d{})
        members.emplace_back("position", vector_text(position));
    if (light.direction != plain.direction) members.emplace_back("direction", vector_text(light.direction));
    append(members, write_fields(light, plain, light_fields));
    return draft.add(List::Lights, object_text(members));
}

NodeId add_camera(SceneDraft& draft, const Camera& camera, const Vec3d& anchor) {
    Members members = lens_keys(camera, Camera());
    members.emplace_back("matrix", matrix_text(user_transform(camera.to_world, anchor).exact));
    return draft.add(List::Cameras, object_text(members));
}

}  // namespace glint
