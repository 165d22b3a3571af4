// A scene's objects, lights and cameras as a hierarchy. Rendering reads only the flat lists that it points into.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/math/scalar.h"

namespace glint {

struct Scene;

/// Stays the same whatever else is added, removed or moved, and through saving.
struct NodeId {
    uint32_t entry = 0;  ///< The `id` of a scene file's object, light or camera, from 1.
    uint32_t part = 0;   ///< Within that entry's model, from 1; 0 is the entry itself.

    explicit operator bool() const { return entry != 0; }
    auto operator<=>(const NodeId&) const = default;
};

enum class NodeKind : uint8_t {
    Group,
    Model,
    Object,
    AreaLight,  ///< It is among the objects.
    Light,
    Camera,
};

struct Node {
    std::string name;
    NodeKind kind = NodeKind::Group;
    uint32_t parent = kNone;  ///< Index into the tree.
    uint32_t index = kNone;   ///< Into the scene's objects, lights or cameras.
    NodeId id;
    bool visible = true;  ///< Its own switch. What is above it may still hide it.
    uint32_t end = 0;     ///< What is below it follows it in the tree, up to here.
    uint32_t depth = 0;

    bool has_object() const { return kind == NodeKind::Object || kind == NodeKind::AreaLight; }
    bool is_light() const { return kind == NodeKind::AreaLight || kind == NodeKind::Light; }
    bool operator==(const Node&) const = default;
};

class SceneTree {
public:
    /// What lies deeper becomes a child of its ancestor at this depth.
    static constexpr uint32_t kMaxDepth = 64;

    /// Takes nodes in any order, without cycles, and puts each before its children. Siblings keep their order.
    explicit SceneTree(std::vector<Node> nodes = {});

    const std::vector<Node>& nodes() const { return nodes_; }
    const Node& operator[](uint32_t index) const { return nodes_[index]; }
    uint32_t size() const { return uint32_t(nodes_.size()); }

    /// These give an index into the tree, or kNone.
    uint32_t find(NodeId id) const;
    uint32_t of_object(uint32_t object) const { return object < objects_.size() ? objects_[object] : kNone; }
    uint32_t of_light(uint32_t light) const { return light < lights_.size() ? lights_[light] : kNone; }
    uint32_t of_camera(uint32_t camera) const { return camera < cameras_.size() ? cameras_[camera] : kNone; }

    /// Whether `inner` is `outer` or lies below it.
    bool holds(uint32_t outer, uint32_t inner) const { return inner >= outer && inner < nodes_[outer].end; }
    bool is_shown(uint32_t index) const;

private:
    std::vector<Node> nodes_;
    std::vector<uint32_t> objects_, lights_, cameras_;
    std::unordered_map<uint32_t, uint32_t> entries_;
};

/// For a format without a hierarchy. Objects of one name form a group, in which each is named after its material.
SceneTree flat_tree(const Scene& scene);

/// Such as "/Chair/Legs/Front left". The second sibling of a name is "Leg#2", and a "/" in a name is "_".
class NodePaths {
public:
    /// The tree must outlive this.
    explicit NodePaths(const SceneTree& tree);

    std::string path(uint32_t index) const;
    /// kNone if there is none.
    uint32_t find(std::string_view path) const;

private:
    using Children = std::map<std::pair<uint32_t, std::string>, uint32_t>;

    const SceneTree& tree_;
    Children children_;
    std::vector<const std::string*> labels_;
};

/// What a user's word means: a path; or else the highest nodes of that name; or else an entry's id.
std::vector<uint32_t> find_nodes(const SceneTree& tree, std::string_view word);

/// Indices into the scene's lists, in rising order.
struct NodeContents {
    std::vector<uint32_t> objects, lights;
};

/// All that is at or below these nodes.
NodeContents contents_of(const SceneTree& tree, const std::vector<uint32_t>& nodes);

}  // namespace glint
