#pragma once

#include "viewer/model/selection.h"

namespace glint::viewer {

/// The rows that the outliner lists. They are found again only when the scene, the search or a fold changes, so a frame
/// costs only the rows that are in sight.
class OutlinerRows {
public:
    std::string search;

    void update(const Inventory& inventory);
    /// Indices into the tree: those in open groups, or those that match the search, with the groups that hold them.
    const std::vector<uint32_t>& nodes() const { return nodes_; }
    const std::vector<uint32_t>& materials() const { return materials_; }

    bool is_open(const SceneTree& tree, uint32_t node) const;
    void set_open(const SceneTree& tree, uint32_t node, bool open);
    /// Opens all that is above it.
    void reveal(const SceneTree& tree, uint32_t node);

private:
    void list_matches(const SceneTree& tree, const std::string& wanted);

    std::map<NodeId, bool> folds_;
    std::weak_ptr<const Scene> scene_;
    std::string listed_search_;
    std::vector<uint32_t> nodes_, materials_;
};

}  // namespace glint::viewer
