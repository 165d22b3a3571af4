#pragma once

#include <mutex>
#include <unordered_map>

#include "base/json.h"
#include "import/import.h"
#include "scene/tree.h"

namespace glint::scene_file {

/// A file that a scene file places, and the keys by which its parts and materials are changed.
class Model {
public:
    Model(std::filesystem::path path, ImportOptions read_with, Scene contents);

    const std::filesystem::path file;  ///< Absolute.
    const ImportOptions options;
    const Scene scene;
    const std::vector<Bounds> bounds;  ///< Of each object, before its transform.

    const SceneTree& tree() const { return *scene.tree; }
    bool has_lost_files() const;

    /// What a key names: indices into the tree, or into the materials. These warn if there is none.
    std::vector<uint32_t> find_parts(const std::string& key, const std::string& place, Diagnostics& said) const;
    std::vector<uint32_t> find_materials(const std::string& key, const std::string& place, Diagnostics& said) const;

    /// Keys that name only this one, and still do once the model is exported again in another order.
    std::string part_key(uint32_t node) const;
    std::string material_key(uint32_t material) const;

private:
    using ByName = std::unordered_map<std::string_view, std::vector<uint32_t>>;

    struct PartIndex {
        NodePaths paths;
        ByName objects, nodes;
    };

    const PartIndex& parts() const;

    ByName materials_;
    mutable std::once_flag indexed_;
    mutable std::optional<PartIndex> parts_;
};

}  // namespace glint::scene_file
