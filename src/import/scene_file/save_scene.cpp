#include "import/save_scene.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "import/scene_file/material_writer.h"
#include "import/scene_file/placement.h"
#include "import/scene_file/shapes.h"
#include "import/scene_file/transforms.h"
#include "import/scene_file/unmatched_changes.h"

namespace glint {
namespace scene_file {
namespace {

namespace fs = std::filesystem;

/// Whether `mesh` is `original`, perhaps with the tangents that reading the scene generates again.
bool is_same_surface(const Mesh& mesh, const Mesh& original) {
    if (&mesh == &original) return true;
    if (mesh.tangents.empty() || !original.tangents.empty()) return false;
    const auto corners = [](const Mesh& of, TriangleIndices t) {
        return std::array{of.positions[t.a], of.positions[t.b], of.positions[t.c]};
    };
    return std::ranges::equal(mesh.triangles, original.triangles, [&](TriangleIndices a, TriangleIndices b) {
        return corners(mesh, a) == corners(original, b);
    });
}

template <class Entry>
Members keyed(const std::map<size_t, Members>& changes, const std::vector<Entry>& entries) {
    Members members;
    if (changes.empty()) return members;
    const std::vector<std::string> keys = entry_keys(entries);
    for (const auto& [index, change] : changes) members.emplace_back(keys[index], object_text(change));
    return members;
}

void add_if_any(Members& members, const char* key, const Members& object) {
    if (!object.empty()) members.emplace_back(key, object_text(object));
}

void add_if_any(Members& members, const char* key, const std::vector<std::string>& list) {
    if (!list.empty()) members.emplace_back(key, list_text(list));
}

/// Whatever the edits were, each entry is compared with what reading its model would give, so none can be missed.
class SceneWriter {
public:
    SceneWriter(const Scene& scene, const fs::path& path)
        : scene_(scene), data_(path, scene.origin && !scene.origin->folder.empty()), materials_(scene, data_) {}

    std::string write() {
        const std::vector<std::string> objects = write_objects();
        for (uint32_t i = 0; i < scene_.materials.size(); ++i) {
            if (!model_materials_.contains(i)) materials_.name_of(i);
        }
        Members root{{"version", std::to_string(kVersion)}};
        if (scene_.origin && !scene_.origin->schema.empty()) root.emplace(root.begin(), "$schema", write_schema());
        add_if_any(root, "materials", materials_.definitions());
        add_if_any(root, "objects", objects);
        add_if_any(root, "lights", write_lights());
        root.emplace_back("sky", write_sky());
        if (scene_.fog || models_have_fog_) root.emplace_back("fog", medium_text(scene_.fog));
        add_if_any(root, "cameras", write_cameras());
        if (scene_.active_camera < scene_.cameras.size())
            root.emplace_back("camera", std::to_string(scene_.active_camera));
        add_if_any(root, "settings", write_all_fields(scene_.settings, settings_fields));
        const std::string text = object_text(root) + '\n';
        return scene_.origin ? with_comments(text, scene_.origin->comments) : text;
    }

    const std::vector<fs::path>& stored_files() const { return data_.files(); }

private:
    std::string write_schema() const {
        const std::string& schema = scene_.origin->schema;
        const bool is_url = schema.find("://") != std::string::npos;
        return is_url ? json_string(schema) : data_.reference(NamedFile{schema, scene_.origin->folder});
    }

    std::vector<std::string> write_objects() {
        std::vector<std::string> entries;
        size_t next = 0;
        const auto write_loose_until = [&](size_t end) {
            for (; next < end; ++next) entries.push_back(write_loose(scene_.objects[next]));
        };
        for (const Placement& placement :
             scene_.origin ? std::span(scene_.origin->placements) : std::span<const Placement>()) {
            if (placement.first_object < next || !can_refer_to(placement)) continue;
            write_loose_until(placement.first_object);
            entries.push_back(write_model(placement));
            next += placement.object_count();
        }
        write_loose_until(scene_.objects.size());
        return entries;
    }

    bool can_refer_to(const Placement& placement) {
        const Scene& model = *placement.model;
        if (!data_.can_refer_to(placement)) return false;
        if (placement.object_count() == 0 && !placement.erased_parts.empty()) return false;
        if (placement.first_object + placement.object_count() > scene_.objects.size()) return false;
        if (placement.first_material + model.materials.size() > scene_.materials.size()) return false;
        for (size_t i = 0, next = placement.first_object; i < model.objects.size(); ++i) {
            if (placement.erased_parts.contains(i)) continue;
            if (scene_.objects[next++].shape != model.objects[i].shape) return false;
        }
        return true;
    }

    std::string write_model(const Placement& placement) {
        const Scene& model = *placement.model;
        Members members{{"model", data_.reference(placement.file)}};
        if (!placement.name.empty()) members.emplace_back("name", json_string(placement.name));
        const bool anchored = scene_.anchor != Vec3d{} || model.anchor != Vec3d{};
        append(members, write_transform(anchored ? placement.given.exact : in_user_terms(placement.to_world)));
        append(members, write_options(placement.options));
        if (!keeps(scene_.lights, model.lights, placement, lights_in_models_)) members.emplace_back("lights", "false");
        if (!keeps(scene_.cameras, model.cameras, placement, cameras_in_models_))
            members.emplace_back("cameras", "false");
        models_have_fog_ |= model.fog.has_value();

        std::map<size_t, Members> materials, parts;
        for (uint32_t i = 0; i < model.materials.size(); ++i) {
            model_materials_.insert(placement.first_material + i);
            Members changes = materials_.changes(placement, i);
            if (!changes.empty()) materials[i] = std::move(changes);
        }
        for (size_t i = 0, next = placement.first_object; i < model.objects.size(); ++i) {
            if (placement.erased_parts.contains(i)) {
                parts[i].emplace_back("visible", "false");
            } else if (Members changes = write_part(scene_.objects[next++], placement, i); !changes.empty()) {
                parts[i] = std::move(changes);
            }
        }
        add_if_any(members, "materials",
                   with_unmatched(keyed(materials, model.materials), placement.unmatched_materials));
        add_if_any(members, "parts", with_unmatched(keyed(parts, model.objects), placement.unmatched_parts));
        return object_text(members);
    }

    Members with_unmatched(Members members, const std::vector<JsonValue>& changes) {
        for (const JsonValue& change : changes)
            members.emplace_back(change.key(), unmatched_change_text(change, *scene_.origin, materials_, data_));
        return members;
    }

    /// Whether the model's lights or cameras come next in the scene's list, unchanged. If so, counts them.
    template <class Entry>
    static bool keeps(const std::vector<Entry>& list, const std::vector<Entry>& entries, const Placement& placement,
                      size_t& counted) {
        if (counted + entries.size() > list.size()) return false;
        for (size_t i = 0; i < entries.size(); ++i) {
            if (list[counted + i] != placement.placed(entries[i])) return false;
        }
        counted += entries.size();
        return true;
    }

    Members write_part(const Object& object, const Placement& placement, size_t index) {
        const Object base = placement.object(index);
        Members members = write_fields(object, base, object_fields);
        if (object.material != base.material) members.emplace_back("material", materials_.name_of(object.material));
        // A stored mesh does not keep its anchor.
        const bool stored = object.shape == Shape::Mesh && !is_from_model(object, placement, index);
        const Vec3d anchor = mesh_anchor(*placement.model, placement.model->objects[index]);
        if (object.to_world != base.to_world || (stored && anchor != Vec3d{}))
            members.emplace_back("to_world", matrix_text(in_user_terms(object.to_world, stored ? Vec3d{} : anchor)));
        if (stored) members.emplace_back("mesh", data_.reference(*scene_.meshes[object.mesh]));
        return members;
    }

    bool is_from_model(const Object& object, const Placement& placement, size_t index) {
        const Mesh *mesh = scene_.meshes.at(object.mesh).get(),
                   *original = placement.model->meshes[placement.model->objects[index].mesh].get();
        const auto [same, is_new] = same_surfaces_.try_emplace({mesh, original});
        if (is_new) same->second = is_same_surface(*mesh, *original);
        return same->second;
    }

    AffineD in_user_terms(const Affine& to_world, const Vec3d& of_mesh = {}) const {
        return user_transform(to_world, scene_.anchor, of_mesh).exact;
    }

    std::string write_loose(const Object& object) {
        const Mesh* mesh = object.shape == Shape::Mesh ? scene_.meshes.at(object.mesh).get() : nullptr;
        const std::string shape = object.shape == Shape::Sphere    ? "sphere"
                                  : object.shape == Shape::Disk    ? "disk"
                                  : mesh == rectangle_mesh().get() ? "rectangle"
                                  : mesh == box_mesh().get()       ? "box"
                                                                   : "";
        Members members{shape.empty() ? Members::value_type{"mesh", data_.reference(*mesh)}
                                      : Members::value_type{"shape", json_string(shape)}};
        append(members, write_fields(object, Object{.name = shape}, object_fields));
        members.emplace_back("material", materials_.name_of(object.material));
        append(members, write_transform(in_user_terms(object.to_world)));
        return object_text(members);
    }

    std::vector<std::string> write_lights() const {
        std::vector<std::string> entries;
        for (const Light& light : std::span(scene_.lights).subspan(lights_in_models_)) {
            const std::string type(kLightNames[size_t(light.kind)]);
            Members members{{"type", json_string(type)}};
            if (const Vec3d position = user_point(light.position, scene_.anchor); position != Vec3d{})
                members.emplace_back("position", vector_text(position));
            append(members, write_fields(light, Light{.name = type, .position = light.position}, light_fields));
            entries.push_back(object_text(members));
        }
        return entries;
    }

    std::vector<std::string> write_cameras() const {
        std::vector<std::string> entries;
        for (const Camera& camera : std::span(scene_.cameras).subspan(cameras_in_models_)) {
            Members members = write_fields(camera, Camera(), camera_fields);
            members.emplace_back("matrix", matrix_text(in_user_terms(camera.to_world)));
            entries.push_back(object_text(members));
        }
        return entries;
    }

    std::string write_sky() {
        const Sky& sky = scene_.sky;
        const SkyKind kind = sky.kind == SkyKind::Map && !sky.map ? SkyKind::None : sky.kind;
        Members members{{"type", json_string(kSkyNames[size_t(kind)])}};
        if (kind == SkyKind::Map) members.emplace_back("file", data_.reference(*sky.map, sky.file));
        append(members, write_fields(sky, Sky(), sky_fields));
        if (sky.orientation != Affine())
            members.emplace_back("orientation", matrix_text(user_transform(sky.orientation, {}).exact));
        return object_text(members);
    }

    const Scene& scene_;
    DataFolder data_;
    MaterialWriter materials_;
    std::set<uint32_t> model_materials_;
    std::map<std::pair<const Mesh*, const Mesh*>, bool> same_surfaces_;
    size_t lights_in_models_ = 0, cameras_in_models_ = 0;
    bool models_have_fog_ = false;
};

}  // namespace
}  // namespace scene_file

SavedScene save_scene(const Scene& scene, const std::filesystem::path& path) {
    if (lowercase_extension(path) != ".json")
        throw InputError(path.string() + ": a scene file's name must end in .json");
    check_writable(path);
    scene_file::SceneWriter writer(scene, path);
    std::string text = writer.write();
    replace_file(path, text);
    return {std::move(text), writer.stored_files()};
}

}  // namespace glint
