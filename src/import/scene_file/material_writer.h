#pragma once

#include <map>
#include <set>

#include "import/scene_file/data_folder.h"
#include "import/scene_file/field_tables.h"
#include "import/scene_file/placement.h"

namespace glint::scene_file {

/// Writes a scene's materials, whole or as changes.
class MaterialWriter {
public:
    MaterialWriter(const Scene& scene, DataFolder& data) : scene_(scene), data_(data) {}

    /// As JSON text, the name under which `definitions` will hold the material.
    std::string name_of(uint32_t index);
    /// The keys that turn one of a placed model's materials into what the scene holds in its place.
    Members changes(const Placement& placement, uint32_t index);
    Members definitions();

private:
    /// The keys that make the scene's material out of a plain one of this name.
    Members whole(uint32_t index, const std::string& name);
    /// `base_textures` are those that `base` indexes from `first_texture`.
    Members differences(uint32_t index, const Material& base, std::span<const Texture> base_textures = {},
                        uint32_t first_texture = 0);
    std::string like_text(const UnresolvedMaterial& material);
    std::string unresolved_text(const UnresolvedInput& input, Vec3 value, const ParamInfo& info);
    std::string input_text(const Input& input, const ParamInfo& info, bool keeps_texture);
    std::string texture_text(const Texture& texture, const ParamInfo& info);

    const Scene& scene_;
    DataFolder& data_;
    std::map<uint32_t, std::string> names_;
    std::set<std::string> taken_;
    std::vector<uint32_t> named_;
    std::map<const Scene*, std::vector<std::string>> model_keys_;
};

/// How a scene file names each of a model's entries: by name where that is unambiguous, and otherwise by number.
template <class Entry>
std::vector<std::string> entry_keys(const std::vector<Entry>& entries) {
    std::map<std::string_view, size_t> uses;
    for (const Entry& entry : entries) ++uses[entry.name];
    std::vector<std::string> keys;
    keys.reserve(entries.size());
    for (const Entry& entry : entries) {
        const std::string& name = entry.name;
        const bool usable = uses[name] == 1 && !name.starts_with('#') && json_string(name) == '"' + name + '"';
        keys.push_back(usable ? name : "#" + std::to_string(keys.size()));
    }
    return keys;
}

std::string medium_text(const std::optional<Medium>& medium);

}  // namespace glint::scene_file
