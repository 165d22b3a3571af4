// What a scene's files name and the scene lacks. Saving writes it back, so that it shows once its file has returned.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "scene/scene.h"

namespace glint {

struct Placement;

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
    Texture texture;  ///< The lost one, with no bitmap.
    NamedFile file;
    std::optional<Vec3> value;
    std::optional<Channel> channel;
    std::optional<float> offset;
    Vec3 stand_in{};  ///< The value that the scene was given. Any other is an edit.
};

struct UnresolvedMaterial {
    /// The model whose material it started as, if that has lost files or was named by `"like"`. Only reading the model
    /// again can tell which inputs have textures.
    std::shared_ptr<const Placement> model;
    uint32_t model_material = kNone;
    std::string unmatched_name;  ///< What `"like"` asked for, if the model has no such material.
    std::map<Param, UnresolvedInput> inputs;

    /// What `"like"` takes from the model's material: all but the other materials that it names.
    Material start() const;
};

/// By index into `Scene::materials`.
using UnresolvedMaterials = std::map<uint32_t, UnresolvedMaterial>;

/// Of a model that a scene places.
bool has_lost_files(const Scene& model);

/// Lists the placed model's materials, if it has lost files.
void add_unresolved(UnresolvedMaterials& unresolved, const Placement& placement);

/// Null if the material lacks nothing.
const UnresolvedMaterial* find_unresolved(const Scene& scene, uint32_t material);
/// For a material that has just been copied: the copy lacks what the original lacks.
void copy_unresolved(Scene& scene, uint32_t original, uint32_t copy);

/// Null unless the scene file gives this input an image that was left out.
const NamedFile* lost_texture(const Scene& scene, uint32_t material, Param param);
/// The input keeps its plain value from now on.
void forget_lost_texture(Scene& scene, uint32_t material, Param param);

/// Where the scene's lost files are, or would be once they are back.
std::vector<std::filesystem::path> lost_paths(const Scene& scene);

}  // namespace glint
