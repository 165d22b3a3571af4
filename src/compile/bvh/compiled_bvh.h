#pragma once

#include <unordered_map>

#include "compile/bvh/object_plan.h"
#include "kernels/geometry/wide_bvh.h"

namespace glint {

/// The two-level BVH over a scene's geometry. Its contents do not depend on the threads. It keeps the tree of a mesh
/// that was instanced once, for as long as the scene has the mesh.
class CompiledBvh {
public:
    /// Rebuilds only what changed, and merges objects wherever that traces faster. With `movable_objects`, moving or
    /// hiding one rebuilds only the top level: none is merged, or with `merge_until_moved`, each is until it is first
    /// moved or hidden. Only then does the rounding of a hit depend on earlier updates.
    void update(const CompiledGeometry& geometry, bool movable_objects, bool merge_until_moved = false);
    BvhView view(const PlaceArray& place) const;

    /// Keeps a mesh's tree after it leaves the scene too, for as long as anyone else holds the mesh.
    void keep_unused_trees() { keeps_unused_ = true; }
    /// In `BvhView::nodes`, for a mesh that is instanced.
    uint32_t root_of(const Mesh* mesh) const { return roots_.at(mesh); }
    /// How many trees of triangles all updates together have built.
    size_t trees_built() const { return trees_built_; }

private:
    /// Where one tree of triangles lies in `nodes_` and `triangles_`.
    struct Tree {
        std::shared_ptr<const Mesh> mesh;  ///< Null for the tree of merged objects.
        uint32_t first_node = 0, node_count = 0;
        uint32_t first_triangle = 0, triangle_count = 0;
    };

    struct UnusedTree {
        std::weak_ptr<const Mesh> mesh;
        std::vector<WideNode> nodes;  ///< As if they came first, and their triangles too.
        std::vector<BvhTriangle> triangles;
    };

    /// Sets aside the trees that are not among these.
    void keep_all_but(const std::vector<Tree>& trees);
    /// Gives the trees that the plan needs; those that must be built have no nodes.
    std::vector<Tree> choose_trees(const CompiledGeometry& geometry, const ObjectPlan& plan, bool merged_changed) const;
    void replace_trees(std::vector<Tree> trees, std::span<const PlacedShape> merged);
    /// Gives each merged triangle the new index of its object, and erases those whose object has none.
    void renumber_merged(std::span<const uint32_t> new_indices);
    void build_top_level(const CompiledGeometry& geometry, const ObjectPlan& plan);

    std::vector<PlacedShape> merged_, instanced_, quadrics_;
    std::vector<std::shared_ptr<const Mesh>> known_meshes_;
    size_t triangles_when_merged_ = 0;
    std::vector<Tree> trees_;
    std::unordered_map<const Mesh*, uint32_t> roots_;
    bool keeps_unused_ = false;
    std::unordered_map<const Mesh*, UnusedTree> unused_;
    size_t trees_built_ = 0;

    FlatArray<WideNode> top_nodes_, nodes_;
    FlatArray<BvhInstance> instances_;
    FlatArray<BvhTriangle> triangles_;
};

}  // namespace glint
