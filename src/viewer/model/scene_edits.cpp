#include "viewer/model/scene_edits.h"

#include <fmt/core.h>

#include <set>

#include "import/material_needs.h"
#include "import/scene_file/placement.h"
#include "staging/framing.h"
#include "viewer/model/shapes.h"

namespace glint::viewer {
namespace {

using Kind = Selection::Kind;

template <class T>
std::string unused_name(const std::vector<T>& list, const std::string& wanted) {
    std::set<std::string_view> taken;
    for (const T& entry : list) taken.insert(entry.name);
    const size_t digits = wanted.find_last_not_of("0123456789");
    const std::string stem = digits != std::string::npos && wanted[digits] == ' ' ? wanted.substr(0, digits) : wanted;
    std::string name = wanted;
    for (int number = 2; !name.empty() && taken.contains(name); ++number) name = fmt::format("{} {}", stem, number);
    return name;
}

template <class T>
uint32_t append_named(std::vector<T>& list, T entry) {
    entry.name = unused_name(list, entry.name);
    list.push_back(std::move(entry));
    return uint32_t(list.size() - 1);
}

Selection add_light(Scene& scene, Addition addition, Vec3 position, Vec3 focus) {
    const bool sun = addition == Addition::Sun;
    const Light light{
        .name = kAdditionNames[size_t(addition)],
        .kind = sun ? LightKind::Sun : (addition == Addition::SpotLight ? LightKind::Spot : LightKind::Point),
        .position = position,
        .direction = normalize(focus - position),
        .intensity = sun ? 3 : 3 * length_squared(focus - position),
        .inner_degrees = 20,
        .outer_degrees = 30,
        .diameter_degrees = sun ? 0.53F : 0};
    return {Kind::Light, append_named(scene.lights, light)};
}

Selection add_object(Scene& scene, Addition addition, const Affine& place) {
    using enum Addition;
    Object object{.name = kAdditionNames[size_t(addition)], .to_world = place};
    if (addition == Sphere || addition == SphereLight) object.shape = Shape::Sphere;
    if (addition == DiskLight) object.shape = Shape::Disk;
    if (object.shape == Shape::Mesh) object.mesh = add_mesh(scene, addition == Cube ? cube_mesh() : square_mesh());

    Material material;
    if (addition >= RectangleLight) {
        material = matte(splat(0)).set(Param::EmissionLuminance, 20);
        material.emits_on_back = false;
    }
    material.name = object.name;
    object.material = append_named(scene.materials, material);
    return {Kind::Object, append_named(scene.objects, object)};
}

/// The materials that `material` names, directly or not, and itself.
std::set<uint32_t> reachable(const Scene& scene, uint32_t material) {
    std::set<uint32_t> found;
    for (std::vector<uint32_t> pending{material}; !pending.empty();) {
        const uint32_t next = pending.back();
        pending.pop_back();
        if (next == kNone || !found.insert(next).second) continue;
        const Material& m = scene.materials[next];
        pending.insert(pending.end(), {m.back, m.blend[0], m.blend[1]});
    }
    return found;
}

}  // namespace

bool exists(const Scene& scene, Selection selection) {
    switch (selection.kind) {
        case Kind::Object: return selection.index < scene.objects.size();
        case Kind::Light: return selection.index < scene.lights.size();
        case Kind::Material: return selection.index < scene.materials.size();
        case Kind::Nothing: break;
    }
    return false;
}

std::string display_name(const Scene& scene, Selection selection) {
    const auto name = [&](const auto& list, const char* noun) {
        const std::string& own = list[selection.index].name;
        return own.empty() ? fmt::format("{} {}", noun, selection.index) : own;
    };
    if (selection.kind == Kind::Object) return name(scene.objects, "Object");
    return selection.kind == Kind::Light ? name(scene.lights, "Light") : name(scene.materials, "Material");
}

uint32_t material_of(const Scene& scene, Selection selection) {
    if (selection.kind == Kind::Object) return scene.objects[selection.index].material;
    return selection.kind == Kind::Material ? selection.index : kNone;
}

Selection add(Scene& scene, Addition addition, Vec3 focus, float size) {
    // A lamp belongs outside the picture.
    if (addition >= Addition::RectangleLight) size *= 3;
    const Vec3 above = focus + Vec3{-2, 4, 2} * size;
    if (addition >= Addition::PointLight) return add_light(scene, addition, above, focus);
    Affine place = translation(focus);
    if (addition == Addition::Plane) place = place * rotation({1, 0, 0}, -kPi / 2) * scaling(splat(4));
    if (addition >= Addition::RectangleLight) place = look_at(above, focus) * scaling({-1, 1, -1});
    return add_object(scene, addition, place * scaling(splat(size)));
}

Selection duplicate(Scene& scene, Selection selection) {
    if (selection.kind == Kind::Light) return {Kind::Light, append_named(scene.lights, scene.lights[selection.index])};
    return {Kind::Object, append_named(scene.objects, scene.objects[selection.index])};
}

void remove(Scene& scene, Selection selection) {
    if (selection.kind == Kind::Object) return erase_object(scene, selection.index);
    scene.lights.erase(scene.lights.begin() + selection.index);
    scene.animation = nullptr;  // It knows lights by their indices.
}

bool is_visible(const Scene& scene, Selection selection) {
    return selection.kind == Kind::Light ? scene.lights[selection.index].visible
                                         : scene.objects[selection.index].visible;
}

void set_visible(Scene& scene, Selection selection, bool visible) {
    (selection.kind == Kind::Light ? scene.lights[selection.index].visible : scene.objects[selection.index].visible) =
        visible;
}

void move_by(Scene& scene, Selection selection, Vec3 offset) {
    (selection.kind == Kind::Light ? scene.lights[selection.index].position
                                   : scene.objects[selection.index].to_world.origin) += offset;
}

uint32_t duplicate_material(Scene& scene, uint32_t material) {
    const uint32_t copy = append_named(scene.materials, scene.materials[material]);
    copy_unresolved(scene, material, copy);
    return copy;
}

void set_model(Scene& scene, uint32_t material, MaterialModel model) {
    for (size_t side = 0; side < 2 && model == MaterialModel::Blend; ++side) {
        if (scene.materials[material].blend[side] != kNone) continue;
        const uint32_t copy = duplicate_material(scene, material);
        scene.materials[copy].back = kNone;
        scene.materials[copy].blend = {kNone, kNone};
        scene.materials[material].blend[side] = copy;
    }
    scene.materials[material].model = model;
}

bool depends_on(const Scene& scene, uint32_t material, uint32_t other) {
    return reachable(scene, material).contains(other);
}

void attach_texture(Scene& scene, uint32_t material, Param param, Texture texture) {
    const ParamType type = param_table()[size_t(param)].type;
    texture.srgb = type == ParamType::Color;
    if (!texture.file.empty()) scene.files.push_back(texture.file);
    forget_lost_texture(scene, material, param);
    Input& input = scene.materials[material][param];
    input.texture = add_texture(scene, std::move(texture));
    if (type == ParamType::Color || input.value.x == 0) input.value = splat(1);
    if (param == Param::Bump) input.value = splat(0.002F * model_bounds(scene).radius());
    generate_missing_tangents(scene);
}

}  // namespace glint::viewer
