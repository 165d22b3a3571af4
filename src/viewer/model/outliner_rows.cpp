#include "viewer/model/outliner_rows.h"

#include "base/text.h"

namespace glint::viewer {
namespace {

bool matches(const std::string& name, const std::string& wanted) {
    return wanted.empty() || fold_name(name).find(wanted) != std::string::npos;
}

}  // namespace

void OutlinerRows::update(const Inventory& inventory) {
    if (scene_.lock() == inventory.scene && listed_search_ == search) return;
    scene_ = inventory.scene;
    const std::string wanted = fold_name(listed_search_ = search);
    const SceneTree& tree = *inventory.scene->tree;
    nodes_.clear();
    if (!wanted.empty()) list_matches(tree, wanted);
    for (uint32_t i = 0; wanted.empty() && i < tree.size(); i = is_open(tree, i) ? i + 1 : tree[i].end)
        nodes_.push_back(i);
    materials_ = inventory.materials;
    std::erase_if(materials_, [&](uint32_t i) { return !matches(material_label(*inventory.scene, i), wanted); });
}

void OutlinerRows::list_matches(const SceneTree& tree, const std::string& wanted) {
    std::vector<bool> listed(tree.size());
    for (uint32_t i = tree.size(); i-- > 0;) {
        if (!listed[i] && !matches(tree[i].name, wanted)) continue;
        nodes_.push_back(i);
        if (tree[i].parent != kNone) listed[tree[i].parent] = true;
    }
    std::ranges::reverse(nodes_);
}

bool OutlinerRows::is_open(const SceneTree& tree, uint32_t node) const {
    if (tree[node].end == node + 1 || !listed_search_.empty()) return true;
    if (const auto fold = folds_.find(tree[node].id); fold != folds_.end()) return fold->second;
    // Models start folded, unless one is all that there is.
    return tree[node].id.part == 0 && (tree[node].kind != NodeKind::Model || tree[node].end - node == tree.size());
}

void OutlinerRows::set_open(const SceneTree& tree, uint32_t node, bool open) {
    if (is_open(tree, node) != open) scene_.reset();
    folds_[tree[node].id] = open;
}

void OutlinerRows::reveal(const SceneTree& tree, uint32_t node) {
    for (uint32_t above = tree[node].parent; above != kNone; above = tree[above].parent) set_open(tree, above, true);
}

}  // namespace glint::viewer
