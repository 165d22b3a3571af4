// What a scene's files name and the scene lacks. The text keeps it, so that it shows once its file has returned.
#pragma once

#include <filesystem>
#include <map>

#include "import/scene_file/model.h"

namespace glint {

/// A file's name as a scene file has it.
struct NamedFile {
    std::string text;
    std::filesystem::path folder;  ///< Of that scene file; absolute.

    /// Where it would be found first.
    std::filesystem::path expected_path() const;
};

/// What a scene file says of an input that the scene holds without a texture.
struct UnresolvedInput {
    enum class Kind {
        LostTexture,    ///< It names an image that is missing or cannot be read.
        KeepsTexture,   ///< It changes a model's input, whose texture may be among the model's lost files.
        RemovesTexture  ///< It gives such an input a plain value.
    };

    Kind kind = Kind::RemovesTexture;
    NamedFile file;
};

struct UnresolvedMaterial {
    /// The model whose material it started as, if that has lost files or was named by `"like"`. Only reading the model
    /// again can tell which inputs have textures.
    std::shared_ptr<const scene_file::Model> model;
    uint32_t model_material = kNone;
    std::map<Param, UnresolvedInput> inputs;

    /// What `"like"` takes from the model's material: all but the other materials that it names.
    Material start() const;
};

/// By index into `Scene::materials`.
using UnresolvedMaterials = std::map<uint32_t, UnresolvedMaterial>;

/// Lists a placed model's materials, if it has lost files.
void add_unresolved(UnresolvedMaterials& unresolved, const std::shared_ptr<const scene_file::Model>& model,
                    uint32_t first_material);

/// Null if the material lacks nothing.
const UnresolvedMaterial* find_unresolved(const Scene& scene, uint32_t material);

/// Null unless the scene file gives this input an image that was left out.
const NamedFile* lost_texture(const Scene& scene, uint32_t material, Param param);

/// Where the scene's lost files are, or would be once they are back.
std::vector<std::filesystem::path> lost_paths(const Scene& scene);

}  // namespace glint
