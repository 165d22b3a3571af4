#include "scene/tree.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scene/scene.h"

namespace glint {
namespace {

/// The indices of the nodes, each before its children.
std::vector<uint32_t> depth_first(const std::vector<Node>& nodes) {
    const auto root = uint32_t(nodes.size());
    std::vector<uint32_t> first_child(root + 1, kNone), next(root, kNone), order;
    for (uint32_t i = root; i-- > 0;) next[i] = std::exchange(first_child[min(nodes[i].parent, root)], i);
    order.reserve(root);
    for (uint32_t at = first_child[root]; at != kNone;) {
        order.push_back(at);
        if (first_child[at] != kNone) {
            at = first_child[at];
            continue;
        }
        while (at != kNone && next[at] == kNone) at = nodes[at].parent;
        if (at != kNone) at = next[at];
    }
    return order;
}

void note(std::vector<uint32_t>& list, uint32_t index, uint32_t node) {
    if (list.size() <= index) list.resize(index + 1, kNone);
    list[index] = node;
}

}  // namespace

SceneTree::SceneTree(std::vector<Node> nodes) {
    std::vector<uint32_t> moved_to(nodes.size());
    nodes_.reserve(nodes.size());
    for (const uint32_t given : depth_first(nodes)) {
        const uint32_t at = moved_to[given] = size();
        Node& node = nodes_.emplace_back(std::move(nodes[given]));
        if (node.parent != kNone) node.parent = moved_to[node.parent];
        if (node.parent != kNone && nodes_[node.parent].depth > kMaxDepth) node.parent = nodes_[node.parent].parent;
        node.depth = node.parent == kNone ? 0 : nodes_[node.parent].depth + 1;
        node.end = at + 1;
        if (node.has_object()) note(objects_, node.index, at);
        if (node.kind == NodeKind::Light) note(lights_, node.index, at);
        if (node.kind == NodeKind::Camera) note(cameras_, node.index, at);
        if (node.id && node.id.part == 0) entries_.emplace(node.id.entry, at);
    }
    for (uint32_t i = size(); i-- > 0;) {
        if (const uint32_t parent = nodes_[i].parent; parent != kNone)
            nodes_[parent].end = max(nodes_[parent].end, nodes_[i].end);
    }
}

uint32_t SceneTree::find(NodeId id) const {
    const auto entry = entries_.find(id.entry);
    if (entry == entries_.end()) return kNone;
    // A model's parts follow it at once, in rising order.
    const auto end = nodes_.begin() + nodes_[entry->second].end;
    const auto found = std::partition_point(nodes_.begin() + entry->second, end, [&](const Node& node) {
        return node.id.entry == id.entry && node.id.part < id.part;
    });
    return found != end && found->id == id ? uint32_t(found - nodes_.begin()) : kNone;
}

bool SceneTree::is_shown(uint32_t index) const {
    while (index != kNone && nodes_[index].visible) index = nodes_[index].parent;
    return index == kNone;
}

SceneTree flat_tree(const Scene& scene) {
    struct Namesakes {
        uint32_t count = 0, group = kNone;
    };
    std::unordered_map<std::string_view, Namesakes> by_name;
    for (const Object& object : scene.objects) ++by_name[object.name].count;
    const auto or_else = [](const std::string& name, const char* noun) { return name.empty() ? noun : name; };

    std::vector<Node> nodes;
    for (uint32_t i = 0; const Object& object : scene.objects) {
        Namesakes& same = by_name[object.name];
        if (same.count > 1 && same.group == kNone && !object.name.empty()) {
            same.group = uint32_t(nodes.size());
            nodes.push_back({object.name});
        }
        const std::string& name = same.group == kNone ? object.name : scene.materials[object.material].name;
        nodes.push_back({or_else(name, "object"), NodeKind::Object, same.group, i++, {}, object.visible});
    }
    for (uint32_t i = 0; const Light& light : scene.lights)
        nodes.push_back({or_else(light.name, "light"), NodeKind::Light, kNone, i++, {}, light.visible});
    for (uint32_t i = 0; const Camera& camera : scene.cameras)
        nodes.push_back({or_else(camera.name, "camera"), NodeKind::Camera, kNone, i++});
    return SceneTree(std::move(nodes));
}

NodePaths::NodePaths(const SceneTree& tree) : tree_(tree) {
    std::unordered_map<uint32_t, uint32_t> namesakes;  // Of the first node of each name, beyond itself.
    labels_.reserve(tree.size());
    for (uint32_t i = 0; i < tree.size(); ++i) {
        std::string name = tree[i].name.empty() ? "_" : decode_text(tree[i].name);
        std::ranges::replace(name, '/', '_');
        auto child = children_.try_emplace({tree[i].parent, name}, i).first;
        for (const uint32_t first = child->second; child->second != i;)
            child =
                children_.try_emplace({tree[i].parent, name + '#' + std::to_string(++namesakes[first] + 1)}, i).first;
        labels_.push_back(&child->first.second);
    }
}

std::string NodePaths::path(uint32_t index) const {
    std::string text;
    for (; index != kNone; index = tree_[index].parent) text.insert(0, '/' + *labels_[index]);
    return text;
}

uint32_t NodePaths::find(std::string_view path) const {
    uint32_t at = kNone;
    while (path.starts_with('/')) {
        const std::string_view label = path.substr(1, path.find('/', 1) - 1);
        const auto child = children_.find({at, std::string(label)});
        if (child == children_.end()) return kNone;
        at = child->second;
        path.remove_prefix(label.size() + 1);
    }
    return at;
}

std::vector<uint32_t> find_nodes(const SceneTree& tree, std::string_view word) {
    if (const uint32_t node = word.starts_with('/') ? NodePaths(tree).find(word) : kNone; node != kNone) return {node};
    std::vector<uint32_t> found;
    for (uint32_t i = 0; i < tree.size(); i = tree[i].name == word ? tree[i].end : i + 1) {
        if (tree[i].name == word) found.push_back(i);
    }
    const int64_t id = parse_integer(word).value_or(0);
    if (const uint32_t node = found.empty() && id > 0 && id < kNone ? tree.find({uint32_t(id)}) : kNone; node != kNone)
        found.push_back(node);
    return found;
}

NodeContents contents_of(const SceneTree& tree, const std::vector<uint32_t>& nodes) {
    std::vector<uint32_t> sorted = nodes;
    std::ranges::sort(sorted);
    NodeContents contents;
    for (uint32_t at = 0; const uint32_t top : sorted) {
        for (at = max(at, top); at < tree[top].end; ++at) {
            if (tree[at].has_object()) contents.objects.push_back(tree[at].index);
            if (tree[at].kind == NodeKind::Light) contents.lights.push_back(tree[at].index);
        }
    }
    std::ranges::sort(contents.objects);
    std::ranges::sort(contents.lights);
    return contents;
}

}  // namespace glint
