#include "viewer/model/selection.h"

#include <fmt/core.h>

#include "edit/materials.h"
#include "edit/nodes.h"
#include "edit/posing.h"

namespace glint::viewer {
namespace {

uint32_t material_below(const Scene& scene, uint32_t top) {
    const SceneTree& tree = *scene.tree;
    for (uint32_t i = top; i < tree[top].end; ++i) {
        if (tree[i].kind == NodeKind::Object) return original_material(scene, scene.objects[tree[i].index].material);
    }
    return kNone;
}

void find_handles(Selected& selected) {
    const Scene& scene = *selected.scene;
    for (const uint32_t index : selected.nodes) {
        const Node& node = (*scene.tree)[index];
        if (node.index != kNone && !node.has_object()) selected.bounds.add(frame_of(scene, node).origin);
    }
    selected.pose = pose_of(scene, selected.active->id);
    const AffineD frame = world_frame(scene, selected.active->id);
    const Vec3 origin = from_anchor(frame.origin, scene.anchor);
    const Bounds& bounds = selected.bounds;
    const bool is_alone = selected.tops.size() == 1;
    const bool has_origin = is_alone && length(origin - bounds.center()) <= bounds.radius();
    selected.pivot = has_origin || bounds.empty() ? origin : bounds.center();
    if (is_alone) selected.axes = to_float(compose({.degrees = decompose(frame).degrees}));
}

}  // namespace

MaterialName name_of_material(const Scene& scene, uint32_t material) {
    const std::string& name = scene.materials[material].name;
    return {name, uint32_t(std::ranges::count(std::span(scene.materials).first(material), name, &Material::name))};
}

uint32_t find_material(const Scene& scene, const MaterialName& name) {
    for (uint32_t i = 0, before = 0; i < scene.materials.size(); ++i) {
        if (scene.materials[i].name == name.name && before++ == name.namesakes_before)
            return original_material(scene, i);
    }
    return kNone;
}

std::string material_label(const Scene& scene, uint32_t material) {
    const std::string& name = scene.materials[material].name;
    return name.empty() ? fmt::format("Material {}", material) : name;
}

NodeId node_for_click(const Scene& scene, const Selection& selection, uint32_t object) {
    const NodeId part = (*scene.tree)[scene.tree->of_object(object)].id;
    const bool is_within = std::ranges::count(selection.nodes, part.entry, &NodeId::entry) > 0;
    const bool is_all =
        std::ranges::count(scene.origin->entries, scene_file::List::Objects, &scene_file::Entry::list) == 1;
    return is_within || is_all ? part : NodeId{part.entry};
}

Affine frame_of(const Scene& scene, const Node& node) {
    if (node.has_object()) return scene.objects[node.index].to_world;
    if (node.kind == NodeKind::Camera) return scene.cameras[node.index].to_world;
    return translation(scene.lights[node.index].position) * look_at({0, 0, 0}, -scene.lights[node.index].direction);
}

std::shared_ptr<const Selected> SceneSurvey::selected(const std::shared_ptr<const Scene>& scene,
                                                      const Selection& selection) {
    if (selected_ && selected_->scene == scene) return selected_;
    const SceneTree& tree = *scene->tree;
    Selected result{scene, indices_of(tree, selection.nodes), topmost(tree, selection.nodes)};
    if (!result.nodes.empty()) {
        result.active = &tree[result.nodes.back()];
        const uint32_t clicked = tree.find(selection.clicked);
        result.material = material_below(*scene, clicked != kNone ? clicked : result.nodes.back());
    }
    std::ranges::sort(result.nodes);
    std::vector<uint32_t> objects = contents_of(tree, result.nodes).objects;
    if (selection.material) result.material = find_material(*scene, *selection.material);
    for (uint32_t i = 0; selection.material && i < scene->objects.size(); ++i) {
        if (original_material(*scene, scene->objects[i].material) == result.material) objects.push_back(i);
    }
    result.bounds = bounds(*scene, objects);
    result.objects = std::make_shared<const std::vector<uint32_t>>(std::move(objects));
    if (result.active != nullptr) find_handles(result);
    return selected_ = std::make_shared<const Selected>(std::move(result));
}

std::shared_ptr<const Inventory> SceneSurvey::inventory(const std::shared_ptr<const Scene>& scene) {
    if (inventory_ && inventory_->scene == scene) return inventory_;
    Inventory result{.scene = scene, .materials = editable_materials(*scene)};
    for (uint32_t i = 0; i < scene->tree->size(); ++i) {
        if ((*scene->tree)[i].is_light()) result.lights.push_back(i);
    }
    for (uint32_t i = 0; i < scene->cameras.size(); ++i) result.cameras.push_back(scene->tree->of_camera(i));
    std::erase_if(meshes_, [](const auto& known) { return known.second.first.expired(); });
    return inventory_ = std::make_shared<const Inventory>(std::move(result));
}

Bounds SceneSurvey::bounds(const Scene& scene, std::span<const uint32_t> objects) {
    Bounds all;
    for (const uint32_t index : objects) {
        const Object& object = scene.objects[index];
        if (object.shape != Shape::Mesh) {
            all.add(object_bounds(scene, object));
            continue;
        }
        const std::shared_ptr<const Mesh>& mesh = scene.meshes[object.mesh];
        auto& known = meshes_[mesh.get()];
        if (known.first.expired()) known = {mesh, mesh->bounds()};
        all.add(transformed(known.second, object.to_world));
    }
    return all;
}

}  // namespace glint::viewer
