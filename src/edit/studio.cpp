#include "edit/studio.h"

#include "base/error.h"
#include "edit/lamps.h"
#include "edit/materials.h"
#include "edit/nodes.h"
#include "edit/product.h"
#include "edit/surfaces.h"
#include "scene/extent.h"

namespace glint {
namespace {

using namespace scene_file;

constexpr const char* kStudio = "Studio";
/// In radii of the product. The floor is then flat beneath it, and the edges are out of a wide lens's view.
constexpr double kBackdropSize = 13;
constexpr const char* kPaper = R"({"base_color": 0.55, "specular_weight": 0})";

/// Lengths are in radii of the product, from its middle, with the camera along +Z.
struct Softbox {
    const char* name;
    Vec3d place;
    Vec2 size;
    float irradiance, kelvin;
};
constexpr Softbox kRig[]{{"Key", {-2.8, 2.8, 2.6}, {2.6F, 2.6F}, 2.5F, 6000},
                         {"Fill", {3.8, 1.1, 3}, {3, 3}, 0.6F, 7000},
                         {"Rim", {2.3, 3, -2.1}, {1, 2.4F}, 1.3F, 6500}};

Vec3d rounded(const Vec3d& point, double size) {
    return {glint::rounded(point.x, size, 3), glint::rounded(point.y, size, 3), glint::rounded(point.z, size, 3)};
}

void clear_the_set(SceneDraft& draft) {
    for (const Node& node : draft.tree().nodes()) {
        if (node.parent != kNone) continue;
        if (node.kind == NodeKind::Object && node.name == kStageGround) set_visible(draft, node.id, false);
        if (node.kind != NodeKind::Group || node.name != kStudio) continue;
        // What the user has put into the group stays.
        std::vector<NodeId> ours;
        for (uint32_t i = draft.index_of(node.id) + 1; i < node.end; i = draft.tree()[i].end) {
            const Node& child = draft.tree()[i];
            const bool is_rig = std::ranges::count(kRig, child.name, &Softbox::name) > 0 && child.is_light();
            if (is_rig || (child.name == "Backdrop" && child.end == i + 1)) ours.push_back(child.id);
        }
        if (ours.empty()) continue;
        const NodeId group = node.id;
        remove_nodes(draft, ours);
        draft.update();
        ungroup(draft, group);
        break;
    }
    draft.update();
}

}  // namespace

double rounded(double value, double size, int digits) {
    const double step = std::pow(10.0, std::floor(std::log10(size)) + 1 - digits);
    return step > 0 ? tidy({std::round(value / step) * step, 0, 0}).x : value;
}

NodeId add_studio(SceneDraft& draft, const Vec3d& camera) {
    clear_the_set(draft);
    const Scene& scene = draft.scene();
    const Bounds bounds = tight_bounds(only_objects(scene, product_objects(scene)));
    const double radius = bounds.radius();
    if (!(radius > 0)) throw InputError("there is nothing to light yet; add a model first");
    const Vec3d middle = scene.anchor + to_double(bounds.center());
    Vec3d foot = rounded(middle, radius);
    // A flat underside would otherwise lie in the floor's own plane.
    foot.y = rounded(scene.anchor.y + bounds.low.y - 2e-4 * radius, radius, 5);
    const double azimuth = std::round(degrees(float(std::atan2(camera.x - middle.x, camera.z - middle.z))));

    const NodeId studio = draft.add(List::Objects, object_text({{"group", json_string(unused_name(draft, kStudio))},
                                                                {"position", vector_text(foot)},
                                                                {"rotate", vector_text(Vec3d{0, azimuth, 0})}}));
    const bool has_paper = draft.root().member("materials").find("Backdrop") != nullptr;
    draft.add(List::Objects,
              object_text({{"shape", R"("backdrop")"},
                           {"name", R"("Backdrop")"},
                           {"size", number_text(rounded(kBackdropSize * radius, kBackdropSize * radius, 2))},
                           {"material", has_paper ? R"("Backdrop")" : define_material(draft, "Backdrop", kPaper)}}),
              studio);
    const Vec3d target = rounded({0, middle.y - foot.y, 0}, radius);
    for (const auto& [name, place, size, irradiance, kelvin] : kRig) {
        const float power = power_for(LampType::Rectangle, irradiance, float(std::sqrt(place.dot(place)) * radius));
        const Lamp lamp{
            .type = LampType::Rectangle,
            .power = float(rounded(power, power, 3)),
            .temperature = kelvin,
            .size = {float(rounded(size.x * radius, radius, 2)), float(rounded(size.y * radius, radius, 2))},
            .visible_to_camera = false};
        add_lamp(draft, name, lamp, {rounded(target + place * radius, radius), target}, studio);
    }
    draft.surroundings.sky = {.kind = SkyKind::Studio, .strength = 0.2F, .rotation_degrees = float(azimuth)};
    return studio;
}

void place_beside_product(SceneDraft& draft, NodeId node) {
    draft.update();
    const Scene& scene = draft.scene();
    const std::vector<uint32_t> own = contents_of(draft.tree(), {draft.index_of(node)}).objects;
    std::vector<uint32_t> others;
    std::ranges::set_difference(product_objects(scene), own, std::back_inserter(others));
    const Bounds added = tight_bounds(only_objects(scene, own)), rest = tight_bounds(only_objects(scene, others));
    if (added.empty() || rest.empty()) return;
    const float size = min(added.radius(), rest.radius());
    const Vec3d offset{rounded(rest.high.x - added.low.x + 0.4F * size, size, 2),
                       rounded(rest.low.y - added.low.y, size, 5),
                       rounded(rest.center().z - added.center().z, size, 2)};
    move_nodes(draft, {&node, 1}, {.origin = offset});
}

void place_highlight(SceneDraft& draft, NodeId light, uint32_t object, Vec3 point, Vec3 eye) {
    const Scene& scene = draft.scene();
    const Vec3 seen = normalize(point - eye);
    const float margin = 1e-3F * length(point - eye);
    const Scene alone = only_objects(scene, {&object, 1});
    const auto met = Surfaces(alone, std::array{0U}, {point - splat(margin), point + splat(margin)})
                         .first_along(point - seen * margin, seen);
    const Vec3 normal = met ? met->normal : -seen;
    const Vec3d target = user_point(point, scene.anchor);
    const Sight now = sight_of(scene, light, length(point - eye));
    const bool is_aimed = light.part == 0 && draft.origin().entry(light).stance.target;
    const float distance = length(to_float(now.from - (is_aimed ? now.at : target)));
    const Vec3 away = (seen - normal * (2 * dot(seen, normal))) * (distance > 0 ? distance : length(point - eye));
    aim_node(draft, light, {user_point(point + away, scene.anchor), target});
}

}  // namespace glint
