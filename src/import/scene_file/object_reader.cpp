#include "import/scene_file/object_reader.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "import/limits.h"
#include "import/polygon_soup.h"
#include "import/scene_file/model_reader.h"
#include "import/scene_file/shapes.h"
#include "import/scene_file/stored_mesh.h"
#include "import/scene_file/transforms.h"

namespace glint::scene_file {
namespace {

bool is_on(const JsonValue& json, std::string_view key) { return !json.find(key) || json.at(key).boolean(); }

float positive(const JsonValue& json) {
    const auto value = float(json.number());
    if (value <= 0) json.expected("positive");
    return value;
}

Vec3 read_size(const JsonValue& json, size_t dimensions) {
    Vec3 size{1, 1, 1};
    if (json.is_array()) read_numbers(json, dimensions);
    for (size_t i = 0; i < dimensions; ++i) size[int(i)] = positive(json.is_array() ? json.items()[i] : json);
    return size;
}

std::string_view shape_name(const JsonValue& kind) {
    constexpr std::string_view kShapes[]{"sphere", "disk", "rectangle", "box"};
    return kShapes[kind.choice(kShapes)];
}

bool is_round(std::string_view shape) { return shape == "sphere" || shape == "disk"; }

/// With its radius or size.
PreciseAffine read_shape_transform(const JsonValue& json, std::string_view shape) {
    const bool round = is_round(shape);
    if (const JsonValue* wrong = json.find(round ? "size" : "radius")) {
        wrong->fail("a " + std::string(shape) + " has a " + (round ? R"("radius")" : R"("size")"));
    }
    const JsonValue* given = json.find(round ? "radius" : "size");
    if (!given) return read_transform(json);
    const Vec3 size = round ? splat(positive(*given)) : read_size(*given, shape == "box" ? 3 : 2);
    return read_transform(json) * precise(scaling(size));
}

/// Roughly where a shape is. A stored mesh is taken to be small.
Bounds rough_bounds(const JsonValue& json) {
    const JsonValue* kind = json.find("shape");
    const std::string_view shape = kind ? shape_name(*kind) : "";
    const float depth = shape == "disk" || shape == "rectangle" ? 0 : 1;
    return transformed({{-1, -1, -depth}, {1, 1, depth}},
                       (kind ? read_shape_transform(json, shape) : read_transform(json)).rounded);
}

/// Calls `action(index, change)` for each of a model's entries that a change's key names. Returns the changes that name
/// none.
template <class Entry, class Action>
std::vector<JsonValue> for_each_named(std::span<const JsonValue> changes, const std::vector<Entry>& entries,
                                      const char* what, Diagnostics& diagnostics, Action action) {
    std::vector<JsonValue> unmatched;
    if (changes.empty()) return unmatched;
    const EntryFinder finder(entries, what);
    for (const JsonValue& change : changes) {
        const std::vector<size_t> found = finder.find(change.key(), change.place(), diagnostics);
        for (const size_t index : found) action(index, change);
        if (found.empty()) unmatched.push_back(change);
    }
    return unmatched;
}

bool moves_part(const JsonValue& change) {
    return change.find("to_world") || read_transform(change).rounded != Affine{};
}

/// From the coordinates of the part's mesh file to the user's.
PreciseAffine part_transform(const Placement& placement, size_t index, const JsonValue& change) {
    if (const JsonValue* matrix = change.find("to_world")) return read_matrix(*matrix);
    const Scene& model = *placement.model;
    const Object& part = model.objects[index];
    return placement.given *
           (read_transform(change) * user_transform(part.to_world, model.anchor, mesh_anchor(model, part)));
}

/// Roughly where a model is once its parts have moved. `parts` has the bounds of each in the model, with no transform.
Bounds moved_bounds(const Placement& placement, std::span<const Bounds> parts, std::span<const JsonValue> changes) {
    const Scene& model = *placement.model;
    const Affine whole = placement.given.taking(model.anchor).about({});
    std::vector<Bounds> boxes(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) boxes[i] = transformed(parts[i], whole * model.objects[i].to_world);
    Diagnostics given_later;
    for_each_named(changes, model.objects, "part", given_later, [&](size_t i, const JsonValue& change) {
        const PreciseAffine moved = part_transform(placement, i, change);
        boxes[i] = change.find("mesh") && change.find("to_world")
                       ? transformed({splat(-1), splat(1)}, moved.rounded)
                       : transformed(parts[i], moved.taking(mesh_anchor(model, model.objects[i])).about({}));
    });
    for (size_t i = 0; i < parts.size(); ++i) {
        if (!model.objects[i].visible) boxes[i] = {};
    }
    return main_bounds(boxes);
}

}  // namespace

void ObjectReader::add_all(std::span<const JsonValue> entries) {
    // Files that place files multiply, so everything is counted before anything is copied.
    std::vector<Placement> placements;
    uint64_t objects = 0, others = 0;
    for (const JsonValue& json : entries) {
        if (!json.find("model")) {
            ++objects;
        } else {
            const Scene& model = *placements.emplace_back(read_placement(json)).model;
            objects += model.objects.size();
            others += model.lights.size() + model.cameras.size() + (model.animation ? model.meshes.size() : 0);
        }
        if (objects > kMaxObjects) check_limit(json.place(), objects, kMaxObjects, "objects");
        if (others > kMaxObjects) check_limit(json.place(), others, kMaxObjects, "lights, cameras and animated meshes");
    }
    scene_.anchor = find_anchor(entries, placements);
    for (Placement& placement : placements)
        placement.to_world = placement.given.taking(placement.model->anchor).about(scene_.anchor);
    scene_.objects.reserve(objects);
    for (auto placement = placements.begin(); const JsonValue& json : entries) {
        json.find("model") ? add_model(json, std::move(*placement++)) : add_shape(json);
    }
}

Vec3d ObjectReader::find_anchor(std::span<const JsonValue> entries, std::span<const Placement> placements) const {
    std::vector<Bounds> boxes;
    // Keeping a model's anchor gives a saved scene the very pixels of the model that was opened.
    Vec3d preferred;
    std::map<const Scene*, std::vector<Bounds>> parts_of;
    for (auto placement = placements.begin(); const JsonValue& json : entries) {
        if (!json.find("model")) {
            boxes.push_back(rough_bounds(json));
            continue;
        }
        const Scene& model = *placement->model;
        const auto [parts, is_new] = parts_of.try_emplace(&model);
        if (is_new) parts->second = local_bounds(model);
        boxes.push_back(moved_bounds(*placement++, parts->second, members_of(json, "parts")));
        if (preferred == Vec3d{}) preferred = model.anchor;
    }
    return choose_anchor(boxes, preferred);
}

void ObjectReader::add_shape(const JsonValue& json) {
    Object object;
    read_fields(json, object_fields(object),
                with_transform_keys({"model", "shape", "mesh", "material", "radius", "size"}));
    if (const JsonValue* mesh = json.find("mesh")) {
        refuse_together(json, "mesh", {"shape", "radius", "size"});
        object.mesh = stored_mesh(*mesh);
        object.to_world = read_transform(json).about(scene_.anchor);
    } else if (const JsonValue* kind = json.find("shape")) {
        const Object shape = read_shape(json, *kind);
        std::tie(object.shape, object.mesh, object.to_world) = std::tie(shape.shape, shape.mesh, shape.to_world);
        if (!json.find("name")) object.name = shape.name;
    } else {
        json.fail(R"(an object needs a "model" or a "shape")");
    }
    if (!json.find("material") && default_material_ == kNone) {
        default_material_ = add_material(scene_, default_material(false));
    }
    object.material = json.find("material") ? materials_.find_or_add(json.at("material")) : default_material_;
    scene_.objects.push_back(std::move(object));
}

Object ObjectReader::read_shape(const JsonValue& json, const JsonValue& kind) {
    const std::string_view name = shape_name(kind);
    Object object{.name = std::string(name), .to_world = read_shape_transform(json, name).about(scene_.anchor)};
    if (is_round(name)) {
        object.shape = name == "sphere" ? Shape::Sphere : Shape::Disk;
    } else {
        object.mesh = shared_mesh(name == "box" ? box_mesh() : rectangle_mesh());
    }
    return object;
}

void ObjectReader::add_model(const JsonValue& json, Placement placement) {
    add_entries(placement, json);
    const Scene& model = *placement.model;
    placement.unmatched_materials = for_each_named(
        members_of(json, "materials"), model.materials, "material", context_.diagnostics,
        [&](size_t i, const JsonValue& change) { materials_.change(uint32_t(placement.first_material + i), change); });
    const uint32_t material = json.find("material") ? materials_.find_or_add(json.at("material")) : kNone;
    for (size_t i = 0; i < model.objects.size(); ++i) {
        Object& object = scene_.objects.emplace_back(placement.object(i));
        if (material != kNone) object.material = material;
        object.visible &= is_on(json, "visible");
        object.inside_out ^= json.find("inside_out") && is_on(json, "inside_out");
        object.shadow_catcher |= json.find("shadow_catcher") && is_on(json, "shadow_catcher");
    }
    placement.unmatched_parts = for_each_named(
        members_of(json, "parts"), model.objects, "part", context_.diagnostics, [&](size_t i, const JsonValue& change) {
            change_part(scene_.objects[placement.first_object + i], placement, i, change);
        });
    placements_.push_back(std::move(placement));
}

Placement ObjectReader::read_placement(const JsonValue& json) {
    Object named;
    read_fields(json, object_fields(named),
                with_transform_keys(with_model_keys({"material", "materials", "parts", "lights", "cameras"})));
    const PreciseAffine given = read_transform(json);
    Placement placement = read_model(json, folder_, context_);
    placement.name = named.name;
    placement.given = given;
    return placement;
}

/// Placements of one model share its textures, and its meshes unless it is animated.
void ObjectReader::add_entries(Placement& placement, const JsonValue& json) {
    const Scene& model = *placement.model;
    const auto append = [](auto& list, const auto& more) {
        list.insert(list.end(), more.begin(), more.end());
        return uint32_t(list.size() - more.size());
    };
    const auto [first, is_first] = first_placement_.try_emplace(&model, placements_.size());
    placement.first_texture =
        is_first ? append(scene_.textures, model.textures) : placements_[first->second].first_texture;
    placement.first_mesh =
        is_first || model.animation ? append(scene_.meshes, model.meshes) : placements_[first->second].first_mesh;
    placement.first_object = uint32_t(scene_.objects.size());
    placement.first_material = add_materials(placement, json);

    const auto place_all = [&](auto& list, const auto& entries, bool wanted) {
        if (!wanted) return kNone;
        for (const auto& entry : entries) list.push_back(placement.placed(entry));
        return uint32_t(list.size() - entries.size());
    };
    placement.first_light = place_all(scene_.lights, model.lights, is_on(json, "lights") && is_on(json, "visible"));
    placement.first_camera = place_all(scene_.cameras, model.cameras, is_on(json, "cameras"));
}

/// Placements of one model share its materials unless they change them.
uint32_t ObjectReader::add_materials(Placement placement, const JsonValue& json) {
    const Scene& model = *placement.model;
    placement.first_material = uint32_t(scene_.materials.size());
    if (!json.find("materials")) {
        const auto [shared, is_new] = unchanged_materials_.try_emplace(&model, placement.first_material);
        if (!is_new) return shared->second;
    }
    check_limit(json.place(), scene_.materials.size() + model.materials.size(), kMaxMaterials, "materials");
    for (size_t i = 0; i < model.materials.size(); ++i) add_material(scene_, placement.material(i));
    add_unresolved(materials_.unresolved(), placement);
    return placement.first_material;
}

void ObjectReader::change_part(Object& object, const Placement& placement, size_t index, const JsonValue& json) {
    read_fields(json, object_fields(object), with_transform_keys({"material", "mesh", "to_world"}));
    refuse_together(json, "to_world", with_transform_keys({}));
    if (const JsonValue* material = json.find("material")) object.material = materials_.find_or_add(*material);
    if (const JsonValue* mesh = json.find("mesh")) {
        object.shape = Shape::Mesh;
        object.mesh = stored_mesh(*mesh);
    }
    const Vec3d anchor = mesh_anchor(scene_, object);
    const bool stays = !moves_part(json) && anchor == mesh_anchor(*placement.model, placement.model->objects[index]);
    object.to_world = stays ? placement.object(index).to_world
                            : part_transform(placement, index, json).taking(anchor).about(scene_.anchor);
}

uint32_t ObjectReader::shared_mesh(const std::shared_ptr<const Mesh>& mesh) {
    const auto [entry, is_new] = shared_meshes_.try_emplace(mesh.get(), uint32_t(scene_.meshes.size()));
    if (is_new) scene_.meshes.push_back(mesh);
    return entry->second;
}

uint32_t ObjectReader::stored_mesh(const JsonValue& json) {
    const std::filesystem::path file = context_.require(json.text(), folder_, json.place());
    const auto [entry, is_new] = stored_meshes_.try_emplace(file, uint32_t(scene_.meshes.size()));
    if (is_new) add_mesh(scene_, read_stored_mesh(file, context_));
    return entry->second;
}

}  // namespace glint::scene_file
