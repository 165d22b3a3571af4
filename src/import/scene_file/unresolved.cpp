#include "import/scene_file/unresolved.h"

#include <algorithm>
#include <set>

#include "import/scene_file/placement.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

void add_lost_paths(const SceneOrigin& origin, std::set<const Scene*>& seen, std::set<fs::path>& paths) {
    for (const auto& [index, material] : origin.unresolved) {
        for (const auto& [param, input] : material.inputs) {
            if (input.kind == UnresolvedInput::Kind::LostTexture) paths.insert(input.file.expected_path());
        }
    }
    for (const Placement& placement : origin.placements) {
        const Scene& model = *placement.model;
        if (!seen.insert(&model).second) continue;
        if (model.origin) {
            add_lost_paths(*model.origin, seen, paths);
            continue;
        }
        for (const LostFile& lost : model.lost_files) {
            const NamedFile reference{lost.reference, placement.file.parent_path()};
            paths.insert(lost.refused.empty() ? reference.expected_path() : lost.refused);
        }
    }
}

}  // namespace

fs::path NamedFile::expected_path() const {
    std::string name = text;
    std::ranges::replace(name, '\\', '/');
    const bool names_a_drive = name.find(":/") == 1;
    return folder / (names_a_drive ? fs::path(name).filename() : fs::path(name));
}

bool has_lost_files(const Scene& model) {
    // A scene file's list leaves out the losses of a model that another file had placed before it.
    return !model.lost_files.empty() || (model.origin && !model.origin->unresolved.empty());
}

Material UnresolvedMaterial::start() const {
    Material material = model_material == kNone ? Material() : model->model->materials[model_material];
    material.back = kNone;
    material.blend = {kNone, kNone};
    return material;
}

void add_unresolved(UnresolvedMaterials& unresolved, const Placement& placement) {
    if (!has_lost_files(*placement.model)) return;
    const auto model = std::make_shared<const Placement>(Placement{placement.file, placement.options, placement.model});
    for (uint32_t i = 0; i < placement.model->materials.size(); ++i)
        unresolved[placement.first_material + i] = {model, i};
}

const UnresolvedMaterial* find_unresolved(const Scene& scene, uint32_t material) {
    if (!scene.origin) return nullptr;
    const auto found = scene.origin->unresolved.find(material);
    return found == scene.origin->unresolved.end() ? nullptr : &found->second;
}

void copy_unresolved(Scene& scene, uint32_t original, uint32_t copy) {
    if (!find_unresolved(scene, original)) return;
    UnresolvedMaterials& unresolved = editable_origin(scene).unresolved;
    unresolved[copy] = unresolved.at(original);
}

const NamedFile* lost_texture(const Scene& scene, uint32_t material, Param param) {
    const UnresolvedMaterial* unresolved = find_unresolved(scene, material);
    if (!unresolved || scene.materials[material][param].textured()) return nullptr;
    const auto found = unresolved->inputs.find(param);
    const bool is_lost = found != unresolved->inputs.end() && found->second.kind == UnresolvedInput::Kind::LostTexture;
    return is_lost ? &found->second.file : nullptr;
}

void forget_lost_texture(Scene& scene, uint32_t material, Param param) {
    if (lost_texture(scene, material, param)) editable_origin(scene).unresolved.at(material).inputs[param] = {};
}

std::vector<fs::path> lost_paths(const Scene& scene) {
    std::set<const Scene*> seen;
    std::set<fs::path> paths;
    if (scene.origin) add_lost_paths(*scene.origin, seen, paths);
    return {paths.begin(), paths.end()};
}

}  // namespace glint
