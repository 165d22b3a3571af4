#include "viewer/model/scene_edits.h"

#include <set>

#include "edit/lamps.h"
#include "edit/materials.h"
#include "edit/nodes.h"
#include "edit/studio.h"
#include "staging/framing.h"

namespace glint::viewer {
namespace {

using namespace scene_file;

NodeId add_shape(SceneDraft& draft, Addition addition, const std::string& name, const Vec3d& place, double size) {
    const Members shape =
        addition == Addition::Sphere ? Members{{"shape", R"("sphere")"}, {"radius", number_text(size)}}
        : addition == Addition::Cube
            ? Members{{"shape", R"("box")"}, {"size", number_text(2 * size)}}
            : Members{{"shape", R"("rectangle")"}, {"size", number_text(8 * size)}, {"rotate", "[-90, 0, 0]"}};
    const NodeId id = draft.add(List::Objects, object_text(shape));
    set_keys(draft.keys(id), {{"name", json_string(name)},
                              {"position", vector_text(place)},
                              {"material", define_material(draft, name, "{}")}});
    return id;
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

NodeId add(SceneDraft& draft, Addition addition, const Vec3d& focus, float size) {
    const std::string name = unused_name(draft, kAdditionNames[size_t(addition)]);
    const double radius = rounded(size, size, 2);
    const Vec3d place{rounded(focus.x, size, 2), rounded(focus.y, size, 2), rounded(focus.z, size, 2)};
    if (addition < Addition::RectangleLight) return add_shape(draft, addition, name, place, radius);
    using enum LampType;
    const LampType type =
        std::array{Rectangle, Disk, Sphere, Point, Spot, Sun}[size_t(addition) - size_t(Addition::RectangleLight)];
    // A lamp belongs outside the picture.
    const Vec3d offset = Vec3d{-6, 12, 6} * radius;
    const float power = power_for(type, 2.5F, length(to_float(offset)));
    const Lamp lamp{.type = type,
                    .power = float(rounded(power, power, 2)),
                    .size = {float(6 * radius), float(6 * radius)},
                    .inner_degrees = 20,
                    .outer_degrees = 30,
                    .diameter_degrees = 0.53F,
                    .visible_to_camera = false};
    return add_lamp(draft, name, lamp, {place + offset, place});
}

void set_model(Scene& scene, uint32_t material, MaterialModel model) {
    for (size_t side = 0; side < 2 && model == MaterialModel::Blend; ++side) {
        if (scene.materials[material].blend[side] != kNone) continue;
        Material copy = scene.materials[material];
        copy.name = unused_name(copy.name, [&](const std::string& name) {
            return std::ranges::count(scene.materials, name, &Material::name) > 0;
        });
        copy.back = kNone;
        copy.blend = {kNone, kNone};
        const uint32_t index = add_material(scene, std::move(copy));
        scene.materials[material].blend[side] = index;
    }
    scene.materials[material].model = model;
}

bool depends_on(const Scene& scene, uint32_t material, uint32_t other) {
    return reachable(scene, material).contains(other);
}

void attach_texture(Scene& scene, uint32_t material, Param param, Texture texture) {
    const ParamType type = param_table()[size_t(param)].type;
    texture.srgb = type == ParamType::Color;
    Input& input = scene.materials[material][param];
    input.texture = add_texture(scene, std::move(texture));
    if (type == ParamType::Color || input.value.x == 0) input.value = splat(1);
    if (param == Param::Bump) input.value = splat(0.002F * model_bounds(scene).radius());
}

}  // namespace glint::viewer
