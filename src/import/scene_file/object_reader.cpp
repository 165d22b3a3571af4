#include "import/scene_file/object_reader.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "import/scene_file/camera_reader.h"
#include "import/scene_file/light_reader.h"
#include "mesh/polygon_soup.h"
#include "mesh/shapes.h"
#include "scene/limits.h"

namespace glint::scene_file {
namespace {

float positive(const JsonValue& json) {
    const auto value = float(json.number());
    if (value <= 0) json.expected("positive");
    return value;
}

std::string_view shape_name(const JsonValue& kind) { return kShapeNames[kind.choice(kShapeNames)]; }
bool is_round(std::string_view shape) { return shape == "sphere" || shape == "disk"; }

PreciseAffine sized(const JsonValue& json, std::string_view shape, const PreciseAffine& world) {
    const Vec3 size = read_shape_size(json, shape);
    return size == splat(1) ? world : world * precise(scaling(size));
}

/// Roughly where a shape is. A stored mesh is taken to be small.
Bounds rough_bounds(const JsonValue& json, const PreciseAffine& world) {
    const JsonValue* kind = json.find("shape");
    const std::string_view shape = kind ? shape_name(*kind) : "";
    const float depth = shape == "disk" || shape == "rectangle" ? 0 : 1;
    return transformed({{-1, -1, -depth}, {1, 1, depth}}, (kind ? sized(json, shape, world) : world).rounded);
}

void shift(uint32_t& index, uint32_t by) {
    if (index != kNone) index += by;
}

Keys with_part_keys(Keys keys) {
    keys.insert(keys.end(), {"name", "visible", "removed"});
    return with_transform_keys(std::move(keys));
}

}  // namespace

Vec3 read_shape_size(const JsonValue& json, std::string_view shape) {
    const bool round = is_round(shape);
    if (const JsonValue* wrong = json.find(round ? "size" : "radius"))
        wrong->fail("a " + std::string(shape) + " has a " + (round ? R"("radius")" : R"("size")"));
    const JsonValue* given = json.find(round ? "radius" : "size");
    if (!given || round) return splat(given ? positive(*given) : 1);
    const size_t dimensions = shape == "rectangle" ? 2 : 3;
    if (given->is_array()) read_numbers(*given, dimensions);
    Vec3 size{1, 1, 1};
    for (size_t i = 0; i < dimensions; ++i) size[int(i)] = positive(given->is_array() ? given->items()[i] : *given);
    return size;
}

void ObjectReader::add_all(std::span<const JsonValue> jsons) {
    // Files that place files multiply, so everything is counted before anything is copied.
    uint64_t objects = 0, others = 0;
    for (uint32_t entry = 0; entry < jsons.size(); ++entry) {
        const JsonValue& json = jsons[entry];
        if (!json.find("model")) {
            ++objects;
        } else {
            Object unused;
            read_fields(json, object_fields(unused),
                        with_entry_keys(with_transform_keys(
                            with_model_keys({"material", "materials", "part", "parts", "lights", "cameras"}))));
            placings_.push_back({entry, std::make_shared<Placement>(sources_.model(json))});
            const Scene& model = placings_.back().placement->model->scene;
            objects += model.objects.size();
            others += model.tree->size() - model.objects.size() + (model.animation ? model.meshes.size() : 0);
        }
        if (objects > kMaxObjects) check_limit(json.place(), objects, kMaxObjects, "objects");
        if (others > kMaxObjects)
            check_limit(json.place(), others, kMaxObjects, "groups, lights, cameras and animated meshes");
    }
    if (!jsons.empty()) check_room_for_objects(jsons.back().place(), objects);
    scene_.anchor = find_anchor(jsons);
    scene_.objects.reserve(objects);
    part_nodes_.reserve(objects + others);
    auto placing = placings_.begin();
    for (uint32_t entry = 0; entry < jsons.size(); ++entry) {
        const JsonValue& json = jsons[entry];
        if (json.find("model")) {
            add_model(json, *placing++);
        } else if (json.find("group")) {
            json.allow_keys(with_entry_keys(with_transform_keys({"group", "visible"})));
        } else {
            add_shape(json, entry);
        }
    }
}

Vec3d ObjectReader::find_anchor(std::span<const JsonValue> jsons) const {
    std::vector<Bounds> boxes;
    for (size_t i = 0; i < jsons.size(); ++i) {
        if (jsons[i].find("model") || jsons[i].find("group")) continue;
        const JsonValue* mesh = jsons[i].find("mesh");
        boxes.push_back(
            rough_bounds(jsons[i], entries_[i].world.taking(mesh ? sources_.mesh(*mesh)->anchor : Vec3d{})));
    }
    // Keeping a model's anchor gives a saved scene the very pixels of the model that was opened.
    Vec3d preferred;
    for (const Placing& placing : placings_) {
        Diagnostics given_later;
        Placement trial{placing.placement->model};
        boxes.push_back(PartPlan(jsons[placing.entry], trial, entries_[placing.entry].world, given_later).bounds());
        if (preferred == Vec3d{}) preferred = trial.model->scene.anchor;
    }
    return choose_anchor(boxes, preferred);
}

void ObjectReader::add_shape(const JsonValue& json, uint32_t entry) {
    Object object;
    read_fields(
        json, object_fields(object),
        with_entry_keys(with_transform_keys({"model", "group", "shape", "mesh", "material", "radius", "size"})));
    if (const JsonValue* mesh = json.find("mesh")) {
        refuse_together(json, "mesh", {"shape", "radius", "size"});
        object.mesh = shared_mesh(sources_.mesh(*mesh));
        object.to_world = entries_[entry].world.taking(scene_.meshes[object.mesh]->anchor).about(scene_.anchor);
    } else if (const JsonValue* kind = json.find("shape")) {
        const Object shape = read_shape(json, *kind, entries_[entry].world);
        std::tie(object.shape, object.mesh, object.to_world) = std::tie(shape.shape, shape.mesh, shape.to_world);
        if (!json.find("name")) object.name = shape.name;
    } else {
        json.fail(R"(an object needs a "model" or a "shape")");
    }
    if (!json.find("material") && default_material_ == kNone)
        default_material_ = materials_.add_other(default_material(false), {MaterialHome::Kind::Default});
    object.material = json.find("material") ? materials_.find_or_add(json.at("material")) : default_material_;
    object.visible = entries_[entry].shown;
    object.movable = entries_[entry].movable;
    nodes_[entry].kind = NodeKind::Object;
    nodes_[entry].index = uint32_t(scene_.objects.size());
    scene_.objects.push_back(std::move(object));
}

Object ObjectReader::read_shape(const JsonValue& json, const JsonValue& kind, const PreciseAffine& world) {
    const std::string_view name = shape_name(kind);
    Object object{.name = std::string(name), .to_world = sized(json, name, world).about(scene_.anchor)};
    if (is_round(name)) {
        object.shape = name == "sphere" ? Shape::Sphere : Shape::Disk;
    } else {
        object.mesh = shared_mesh(shape_mesh(name));
    }
    return object;
}

/// Placements of one model share its textures, and its meshes unless it is animated.
void ObjectReader::add_model(const JsonValue& json, Placing& placing) {
    const std::shared_ptr<const Model>& model = placing.placement->model;
    Entry& entry = entries_[placing.entry];
    const auto append = [](auto& list, const auto& more) {
        list.insert(list.end(), more.begin(), more.end());
        return uint32_t(list.size() - more.size());
    };
    const auto [first, is_first] = first_placing_.try_emplace(model.get(), &placing);
    placing.first_texture = is_first ? append(scene_.textures, model->scene.textures) : first->second->first_texture;
    placing.first_mesh =
        is_first || model->scene.animation ? append(scene_.meshes, model->scene.meshes) : first->second->first_mesh;
    placing.has_lights = is_on(json, "lights");
    add_materials(json, placing);
    const PartPlan& plan = placing.plan.emplace(json, *placing.placement, entry.world, sources_.context().diagnostics);
    const std::vector<uint32_t> objects = add_parts(json, placing), lights = add_lights(placing),
                                cameras = add_cameras(json, placing);
    if (model->scene.active_camera < cameras.size()) placing.active_camera = cameras[model->scene.active_camera];

    CombinedAnimation::Track track{model, placing.first_mesh};
    std::vector<uint32_t> listed_as(model->tree().size(), kNone);
    for (uint32_t i = 0; i < model->tree().size(); ++i) {
        Node node = model->tree()[i];
        const uint32_t in_model = node.index;
        if (in_model != kNone)
            node.index = (node.has_object() ? objects : node.kind == NodeKind::Light ? lights : cameras)[in_model];
        if (!plan[i].kept || (in_model != kNone && node.index == kNone)) continue;
        for (const JsonValue* change : plan[i].changes) {
            if (in_model == kNone) change->allow_keys(with_part_keys({"material"}));
            if (const JsonValue* name = change->find("name")) node.name = name->text();
        }
        if (model->scene.animation && in_model != kNone) {
            const bool hidden_here =
                !plan[i].visible &&
                std::ranges::any_of(plan[i].changes, [](const JsonValue* change) { return change->find("visible"); });
            track.links.push_back({node.kind, in_model, node.index, plan.frame(i, scene_.anchor),
                                   node.has_object() ? scene_.objects[node.index].to_world : Affine{},
                                   entry.shown && plan[i].parents_shown && !hidden_here});
        }
        // Only the scene file that has them can change its lights and models as such.
        if (node.kind == NodeKind::AreaLight) node.kind = NodeKind::Object;
        if (node.kind == NodeKind::Model) node.kind = NodeKind::Group;
        node.parent = node.parent == kNone ? kNone : listed_as[node.parent];
        node.id = {entry.id, i + 1};
        node.visible = plan.is_visible(i);
        listed_as[i] = uint32_t(part_nodes_.size());
        part_nodes_.push_back(std::move(node));
    }
    if (model->scene.animation) tracks_.push_back(std::move(track));
    placing.plan.reset();
    entry.placement = placing.placement;
    nodes_[placing.entry].kind = NodeKind::Model;
}

/// Placements of one model share its materials if they change them alike.
void ObjectReader::add_materials(const JsonValue& json, Placing& placing) {
    Placement& placement = *placing.placement;
    const Scene& model = placement.model->scene;
    const std::string changes = json.find("materials") ? compact_text(json.at("materials")) : "{}";
    if (const auto [alike, is_new] = with_materials_.try_emplace({placement.model.get(), changes}, &placing); !is_new) {
        placement.first_material = alike->second->placement->first_material;
        placement.material_keys = alike->second->placement->material_keys;
        return;
    }
    const uint32_t first = placement.first_material = uint32_t(scene_.materials.size());
    check_limit(json.place(), first + model.materials.size(), kMaxMaterials, "materials");
    for (Material material : model.materials) {
        for (Input& input : material.inputs) shift(input.texture, placing.first_texture);
        shift(material.back, first);
        for (uint32_t& blended : material.blend) shift(blended, first);
        materials_.add_other(std::move(material), {.kind = MaterialHome::Kind::OfModel, .entry = placing.entry});
    }
    add_unresolved(materials_.unresolved(), placement.model, first);
    for (const JsonValue& change : members_of(json, "materials")) {
        const std::vector<uint32_t> found =
            placement.model->find_materials(change.key(), change.place(), sources_.context().diagnostics);
        for (const uint32_t index : found) {
            materials_.change(first + index, change);
            placement.material_keys.erase(index);
            if (found.size() == 1) placement.material_keys[index] = change.key();
        }
    }
}

std::vector<uint32_t> ObjectReader::add_parts(const JsonValue& json, const Placing& placing) {
    const Model& model = *placing.placement->model;
    const Entry& entry = entries_[placing.entry];
    const bool parents_shown = entry.parent == kNone || entries_[entry.parent].shown;
    const uint32_t material = json.find("material") ? materials_.find_or_add(json.at("material")) : kNone;
    Object whole;
    for (const Field& field : object_fields(whole)) {
        if (const JsonValue* value = json.find(field.key)) field.read(*value);
    }
    std::vector<uint32_t> indices(model.scene.objects.size(), kNone);
    for (uint32_t i = 0; i < indices.size(); ++i) {
        const uint32_t node = model.tree().of_object(i);
        const PartPlan::Part& part = (*placing.plan)[node];
        if (!part.kept) continue;
        Object object = model.scene.objects[i];
        if (!whole.name.empty()) object.name = indices.size() == 1 ? whole.name : whole.name + "/" + object.name;
        shift(object.mesh, placing.first_mesh);
        object.material = material != kNone ? material : object.material + placing.placement->first_material;
        if (part.material) {
            const auto [read, is_new] = part_materials_.try_emplace(part.material);
            if (is_new) read->second = materials_.find_or_add(*part.material);
            object.material = read->second;
        }
        // The plan knows whether a group within the model is hidden, and may have shown it again.
        if (!model.tree().is_shown(model.tree()[node].parent) && placing.plan->changes_any())
            object.visible = model.tree()[node].visible;
        object.visible &= whole.visible;
        object.visible_to_camera &= whole.visible_to_camera;
        object.movable |= entry.movable;
        object.inside_out ^= whole.inside_out;
        object.shadow_catcher |= whole.shadow_catcher;
        for (const JsonValue* change : part.changes) {
            read_fields(*change, object_fields(object), with_part_keys({"material", "mesh", "to_world"}));
            if (const JsonValue* mesh = change->find("mesh")) {
                object.shape = Shape::Mesh;
                object.mesh = shared_mesh(sources_.mesh(*mesh));
            }
        }
        object.visible &= parents_shown && part.parents_shown;
        object.to_world = placing.plan->to_world(node, mesh_anchor(scene_, object), scene_.anchor);
        indices[i] = uint32_t(scene_.objects.size());
        scene_.objects.push_back(std::move(object));
    }
    return indices;
}

std::vector<uint32_t> ObjectReader::add_lights(const Placing& placing) {
    const Model& model = *placing.placement->model;
    std::vector<uint32_t> indices(model.scene.lights.size(), kNone);
    for (uint32_t i = 0; i < indices.size() && placing.has_lights; ++i) {
        const uint32_t node = model.tree().of_light(i);
        const PartPlan::Part& part = (*placing.plan)[node];
        if (!part.kept) continue;
        Light light = placed(model.scene.lights[i], placing.plan->frame(node, scene_.anchor));
        for (const JsonValue* change : part.changes) change_light(light, *change, with_part_keys({}));
        light.visible &= entries_[placing.entry].shown && part.parents_shown;
        indices[i] = uint32_t(scene_.lights.size());
        scene_.lights.push_back(std::move(light));
    }
    return indices;
}

std::vector<uint32_t> ObjectReader::add_cameras(const JsonValue& json, const Placing& placing) {
    const Model& model = *placing.placement->model;
    std::vector<uint32_t> indices(model.scene.cameras.size(), kNone);
    for (uint32_t i = 0; i < indices.size() && is_on(json, "cameras"); ++i) {
        const uint32_t node = model.tree().of_camera(i);
        const PartPlan::Part& part = (*placing.plan)[node];
        if (!part.kept) continue;
        Camera camera = placed(model.scene.cameras[i], placing.plan->frame(node, scene_.anchor));
        for (const JsonValue* change : part.changes) read_lens(camera, *change, with_part_keys({}));
        indices[i] = uint32_t(scene_.cameras.size());
        scene_.cameras.push_back(std::move(camera));
    }
    return indices;
}

uint32_t ObjectReader::shared_mesh(const std::shared_ptr<const Mesh>& mesh) {
    const auto [entry, is_new] = shared_meshes_.try_emplace(mesh.get(), uint32_t(scene_.meshes.size()));
    if (is_new) scene_.meshes.push_back(mesh);
    return entry->second;
}

void ObjectReader::inherit_from_models() {
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile the reversed views of libstdc++ 12.
    for (auto placing = placings_.rbegin(); placing != placings_.rend(); ++placing) {
        const Scene& model = placing->placement->model->scene;
        if (model.sky.kind != SkyKind::None && placing->has_lights && entries_[placing->entry].shown)
            scene_.sky = model.sky;
        if (model.fog) scene_.fog = model.fog;
        if (model.settings != RenderSettings()) scene_.settings = model.settings;
        if (placing->active_camera != kNone) scene_.active_camera = placing->active_camera;
    }
}

SceneTree ObjectReader::take_tree() {
    // A model's parts come before the entries that have it as their parent.
    const auto first_entry = uint32_t(part_nodes_.size());
    auto placing = placings_.begin();
    for (Node& part : part_nodes_) {
        while (entries_[placing->entry].id != part.id.entry) ++placing;
        if (part.parent == kNone) part.parent = first_entry + placing->entry;
    }
    for (Node& node : nodes_) {
        shift(node.parent, first_entry);
        part_nodes_.push_back(std::move(node));
    }
    return SceneTree(std::move(part_nodes_));
}

std::shared_ptr<const Animation> ObjectReader::take_animation() {
    return tracks_.empty() ? nullptr : std::make_shared<CombinedAnimation>(std::move(tracks_), scene_);
}

}  // namespace glint::scene_file
