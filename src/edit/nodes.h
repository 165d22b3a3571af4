// Edits of a scene's tree.
#pragma once

#include "edit/draft.h"

namespace glint {

/// `wanted`, or that with the next free number at its end.
std::string unused_name(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken);
/// Among the nodes of the draft's tree.
std::string unused_name(const SceneDraft& draft, const std::string& wanted);

/// Without those that the tree lacks, or that lie below another of them. In the tree's order.
std::vector<NodeId> topmost(const SceneTree& tree, std::span<const NodeId> nodes);
/// Where the nodes are in the tree, but for those that it lacks.
std::vector<uint32_t> indices_of(const SceneTree& tree, std::span<const NodeId> nodes);

/// The file is read at the draft's next `update`.
NodeId add_model(SceneDraft& draft, const std::filesystem::path& file);
/// `key` is "variant", "animation" or "time". An empty value removes it.
void set_model_option(SceneDraft& draft, NodeId model, const std::string& key, const std::string& value);

/// With all that is below them. A model's part is left out by name, so the others and the link to the file stay.
void remove_nodes(SceneDraft& draft, std::span<const NodeId> nodes);
std::vector<NodeId> duplicate_nodes(SceneDraft& draft, std::span<const NodeId> nodes);
void rename_node(SceneDraft& draft, NodeId node, const std::string& name);
/// Of the node's entry. An empty one is removed.
void set_label(SceneDraft& draft, NodeId node, const std::string& label);
void set_visible(SceneDraft& draft, NodeId node, bool visible);
/// Gives all objects at or below the node this key, in as few places as will do. The value is JSON text.
void set_for_objects(SceneDraft& draft, NodeId node, const std::string& key, const std::string& value);

/// Whether `parent`, which may be none, can take the node. A model's parts stay in it.
bool can_adopt(const Scene& scene, NodeId parent, NodeId node);
/// These three leave everything where it is in the world.
void set_parent(SceneDraft& draft, std::span<const NodeId> nodes, NodeId parent);
/// The group's origin is at this point.
NodeId group_nodes(SceneDraft& draft, std::span<const NodeId> nodes, const Vec3d& origin);
/// Returns what was in the group.
std::vector<NodeId> ungroup(SceneDraft& draft, NodeId group);

}  // namespace glint
