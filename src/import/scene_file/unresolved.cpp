#include "import/scene_file/unresolved.h"

#include <algorithm>
#include <set>

#include "import/scene_file/origin.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

void add_lost_paths(const SceneOrigin& origin, std::set<const Scene*>& seen, std::set<fs::path>& paths) {
    for (const auto& [index, material] : origin.unresolved) {
        for (const auto& [param, input] : material.inputs) {
            if (input.kind == UnresolvedInput::Kind::LostTexture) paths.insert(input.file.expected_path());
        }
    }
    for (const auto& [reference, models] : origin.resources.models) {
        for (const std::shared_ptr<const scene_file::Model>& model : models) {
            if (!seen.insert(&model->scene).second) continue;
            if (model->scene.origin) {
                add_lost_paths(*model->scene.origin, seen, paths);
                continue;
            }
            for (const LostFile& lost : model->scene.lost_files) {
                const NamedFile named{lost.reference, model->file.parent_path()};
                paths.insert(lost.refused.empty() ? named.expected_path() : lost.refused);
            }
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

Material UnresolvedMaterial::start() const {
    Material material = model_material == kNone ? Material() : model->scene.materials[model_material];
    material.back = kNone;
    material.blend = {kNone, kNone};
    return material;
}

void add_unresolved(UnresolvedMaterials& unresolved, const std::shared_ptr<const scene_file::Model>& model,
                    uint32_t first_material) {
    if (!model->has_lost_files()) return;
    for (uint32_t i = 0; i < model->scene.materials.size(); ++i) unresolved[first_material + i] = {model, i};
}

const UnresolvedMaterial* find_unresolved(const Scene& scene, uint32_t material) {
    if (!scene.origin) return nullptr;
    const auto found = scene.origin->unresolved.find(material);
    return found == scene.origin->unresolved.end() ? nullptr : &found->second;
}

const NamedFile* lost_texture(const Scene& scene, uint32_t material, Param param) {
    const UnresolvedMaterial* unresolved = find_unresolved(scene, material);
    if (!unresolved || scene.materials[material][param].textured()) return nullptr;
    const auto found = unresolved->inputs.find(param);
    const bool is_lost = found != unresolved->inputs.end() && found->second.kind == UnresolvedInput::Kind::LostTexture;
    return is_lost ? &found->second.file : nullptr;
}

std::vector<fs::path> lost_paths(const Scene& scene) {
    std::set<const Scene*> seen;
    std::set<fs::path> paths;
    if (scene.origin) add_lost_paths(*scene.origin, seen, paths);
    return {paths.begin(), paths.end()};
}

}  // namespace glint
