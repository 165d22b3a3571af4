#include "edit/nodes.h"

#include <fmt/core.h>

#include <unordered_set>

#include "base/error.h"
#include "base/text.h"
#include "edit/lamps.h"
#include "edit/posing.h"

namespace glint {
namespace {

using namespace scene_file;

NodeId parent_of(const SceneTree& tree, uint32_t index) {
    return tree[index].parent == kNone ? NodeId{} : tree[tree[index].parent].id;
}

/// Gives many names in turn, without searching the tree for each.
class Namer {
public:
    explicit Namer(const SceneTree& tree) {
        for (const Node& node : tree.nodes()) taken_.insert(node.name);
    }

    std::string operator()(const std::string& wanted) {
        std::string& last = last_.try_emplace(wanted, wanted).first->second;
        last = unused_name(last, [&](const std::string& name) { return taken_.contains(name); });
        return *taken_.insert(last).first;
    }

private:
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::string> last_;
};

void set_name(JsonDraft& json, const std::string& name) {
    json.set(json.find("group") != nullptr ? "group" : "name", json_string(name));
}

NodeId copy_entry(SceneDraft& draft, NodeId id, NodeId parent) {
    const Entry& entry = draft.origin().entry(id);
    const NodeId copy = draft.add(entry.list, draft.keys({id.entry}).value_text(), parent);
    if (entry.placement && !entry.placement->model->scene.cameras.empty()) draft.keys(copy).set("cameras", "false");
    draft.keys(copy).erase("locked");
    return copy;
}

NodeId copy_part(SceneDraft& draft, const Node& node) {
    const Scene& scene = draft.scene();
    if (node.kind == NodeKind::Light) return add_light(draft, scene.lights[node.index], scene.anchor);
    if (node.kind == NodeKind::Camera) return add_camera(draft, scene.cameras[node.index], scene.anchor);
    const NodeId copy = copy_entry(draft, node.id, parent_of(draft.tree(), draft.index_of({node.id.entry})));
    draft.keys(copy).set("part",
                         json_string(draft.origin().entry(node.id).placement->model->part_key(node.id.part - 1)));
    return copy;
}

NodeId copy_subtree(SceneDraft& draft, uint32_t top) {
    const SceneTree& tree = draft.tree();
    if (tree[top].id.part != 0) return copy_part(draft, tree[top]);
    std::map<NodeId, NodeId> copies{{parent_of(tree, top), parent_of(tree, top)}};
    for (uint32_t i = top; i < tree[top].end; ++i) {
        if (tree[i].id.part == 0) copies[tree[i].id] = copy_entry(draft, tree[i].id, copies.at(parent_of(tree, i)));
    }
    return copies.at(tree[top].id);
}

/// Takes the key from the changes to a model's parts that lie below this node.
void erase_below(SceneDraft& draft, uint32_t top, const std::string& key) {
    const NodeId id = draft.tree()[top].id;
    JsonDraft* parts = draft.keys({id.entry}).find("parts");
    for (size_t i = 0; id.part == 0 && parts != nullptr && i < parts->size(); ++i) (*parts)[i].erase(key);
    for (const auto& [part, name] : draft.origin().entry(id).placement->part_keys) {
        const uint32_t index = draft.tree().find({id.entry, part + 1});
        if (index != kNone && draft.tree().holds(top, index)) draft.keys({id.entry, part + 1}).erase(key);
    }
}

}  // namespace

std::string unused_name(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken) {
    const size_t space = wanted.rfind(' ');
    const int64_t given = space == std::string::npos ? 0 : parse_integer(wanted.substr(space + 1)).value_or(0);
    const bool is_numbered = given > 0 && given < 1'000'000'000;
    std::string name = wanted;
    for (int64_t number = is_numbered ? given + 1 : 2; is_taken(name); ++number)
        name = fmt::format("{} {}", is_numbered ? wanted.substr(0, space) : wanted, number);
    return name;
}

std::string unused_name(const SceneDraft& draft, const std::string& wanted) { return Namer(draft.tree())(wanted); }

std::vector<uint32_t> indices_of(const SceneTree& tree, std::span<const NodeId> nodes) {
    std::vector<uint32_t> indices;
    for (const NodeId id : nodes) indices.push_back(tree.find(id));
    std::erase(indices, kNone);
    return indices;
}

std::vector<NodeId> topmost(const SceneTree& tree, std::span<const NodeId> nodes) {
    std::vector<uint32_t> indices = indices_of(tree, nodes);
    std::ranges::sort(indices);
    std::vector<NodeId> tops;
    for (uint32_t end = 0; const uint32_t index : indices) {
        if (index >= end) tops.push_back(tree[index].id);
        end = max(end, tree[index].end);
    }
    return tops;
}

NodeId add_model(SceneDraft& draft, const std::filesystem::path& file) {
    Members members(1, {"model", draft.reference(file)});
    const std::string name = entry_name(parse_json(object_text(members), ""), List::Objects);
    if (const std::string unused = unused_name(draft, name); unused != name)
        members.emplace_back("name", json_string(unused));
    return draft.add(List::Objects, object_text(members));
}

void set_model_option(SceneDraft& draft, NodeId model, const std::string& key, const std::string& value) {
    JsonDraft& json = draft.keys({model.entry});
    value.empty() ? json.erase(key) : void(json.set(key, value));
}

void remove_nodes(SceneDraft& draft, std::span<const NodeId> nodes) {
    const SceneTree& tree = draft.tree();
    for (const NodeId id : topmost(tree, nodes)) {
        if (id.part != 0) {
            draft.keys(id).set("removed", "true");
            continue;
        }
        for (uint32_t top = tree.find(id), i = top; i < tree[top].end; ++i) {
            if (tree[i].id.part == 0) draft.erase(tree[i].id);
        }
    }
}

std::vector<NodeId> duplicate_nodes(SceneDraft& draft, std::span<const NodeId> nodes) {
    Namer name(draft.tree());
    std::vector<NodeId> copies;
    for (const NodeId id : topmost(draft.tree(), nodes)) {
        copies.push_back(copy_subtree(draft, draft.index_of(id)));
        set_name(draft.keys(copies.back()), name(draft.node(id).name));
    }
    return copies;
}

void rename_node(SceneDraft& draft, NodeId node, const std::string& name) {
    if (name.empty() || name == draft.node(node).name) return;
    set_name(draft.keys(node), name);
    draft.renamed();
}

void set_label(SceneDraft& draft, NodeId node, const std::string& label) {
    JsonDraft& json = draft.keys({node.entry});
    label.empty() ? json.erase("label") : void(json.set("label", json_string(label)));
}

void set_visible(SceneDraft& draft, NodeId id, bool visible) {
    const Node& node = draft.node(id);
    if (node.kind == NodeKind::Camera || node.visible == visible) return;
    JsonDraft& json = draft.keys(id);
    const Placement* placement = draft.origin().entry(id).placement.get();
    // A part that says that it is visible stays so in a hidden model, so that is said only where it must be.
    const bool is_shown_unless_told = id.part == 0 || placement->model->tree()[id.part - 1].visible;
    const bool takes_back = visible && is_shown_unless_told && json.find("visible") != nullptr;
    takes_back ? json.erase("visible") : void(json.set("visible", visible ? "true" : "false"));
    JsonDraft* parts = visible ? nullptr : json.find("parts");
    for (size_t i = 0; parts != nullptr && i < parts->size(); ++i) {
        if (JsonDraft* own = (*parts)[i].find("visible"); own != nullptr && own->value().boolean())
            (*parts)[i].erase("visible");
    }
}

void set_for_objects(SceneDraft& draft, NodeId id, const std::string& key, const std::string& value) {
    const SceneTree& tree = draft.tree();
    const uint32_t top = draft.index_of(id);
    for (uint32_t i = top, done = 0; i < tree[top].end; ++i) {
        const Node& node = tree[i];
        const bool hands_down =
            node.kind == NodeKind::Model || (node.kind == NodeKind::Group && node.id.part != 0 && key == "material");
        const bool takes_it =
            node.kind == NodeKind::Object || (node.kind == NodeKind::AreaLight && key == "visible_to_camera");
        if ((node.id.part != 0 && node.id.entry == done) || !(hands_down || takes_it)) continue;
        if (hands_down) erase_below(draft, i, key);
        if (hands_down) done = node.id.entry;
        draft.keys(node.id).set(key, value);
    }
}

bool can_adopt(const Scene& scene, NodeId parent, NodeId node) {
    const SceneTree& tree = *scene.tree;
    if (node.part != 0 || parent.part != 0 || tree.find(node) == kNone) return false;
    if (!parent) return true;
    return tree.find(parent) != kNone && scene.origin->entry(parent).list == List::Objects &&
           !tree.holds(tree.find(node), tree.find(parent));
}

void set_parent(SceneDraft& draft, std::span<const NodeId> nodes, NodeId parent) {
    for (const NodeId id : topmost(draft.tree(), nodes)) {
        if (!can_adopt(draft.scene(), parent, id)) continue;
        keep_place_under(draft, id, parent);
        draft.set_parent(id, parent);
    }
}

NodeId group_nodes(SceneDraft& draft, std::span<const NodeId> nodes, const Vec3d& origin) {
    std::vector<NodeId> members = topmost(draft.tree(), nodes);
    std::erase_if(members, [](NodeId id) { return id.part != 0; });
    if (members.empty()) throw InputError("the parts of a model stay in it; duplicate one to have it apart");
    const NodeId parent = parent_of(draft.tree(), draft.index_of(members.front()));
    Members keys(1, {"group", json_string(unused_name(draft, "Group"))});
    const AffineD above = parent ? draft.origin().entry(parent).world.exact : AffineD{};
    if (const Vec3d position = tidy(inverse(above).point(origin)); position != Vec3d{})
        keys.emplace_back("position", vector_text(position));
    const NodeId group = draft.add(List::Objects, object_text(keys), parent);
    draft.update();
    set_parent(draft, members, group);
    return group;
}

std::vector<NodeId> ungroup(SceneDraft& draft, NodeId group) {
    const SceneTree& tree = draft.tree();
    const uint32_t top = draft.index_of(group);
    if (group.part != 0 || tree[top].kind != NodeKind::Group) return {group};
    std::vector<NodeId> members;
    for (uint32_t i = top + 1; i < tree[top].end; i = tree[i].end) members.push_back(tree[i].id);
    for (const NodeId id : members) {
        if (!tree[top].visible) set_visible(draft, id, false);
    }
    set_parent(draft, members, parent_of(tree, top));
    draft.erase(group);
    return members;
}

}  // namespace glint
