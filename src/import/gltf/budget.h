#pragma once

#include "import/gltf/document.h"

namespace glint::gltf {

/// Adds up what a file's nodes will make us allocate, before any of it is. A few accessors used many times can ask for
/// any amount.
class Budget {
public:
    explicit Budget(const Document& document) : document_(document) {}

    /// For a node that shows a mesh. Throws an InputError once a total passes its limit.
    void add_node(uint32_t index, bool has_own_pose);
    /// Throws an InputError if the totals do not fit in the free memory.
    void check_room() const;

private:
    struct Geometry {
        uint64_t vertices = 0, triangles = 0;
    };
    struct MeshUse {
        Geometry deforming;
        bool has_shared_pose = false;
    };

    MeshUse& use_mesh(int mesh);
    void spend(Geometry geometry, const std::string& place);

    const Document& document_;
    std::map<int, MeshUse> meshes_;
    Geometry total_;
    uint64_t objects_ = 0;
};

}  // namespace glint::gltf
