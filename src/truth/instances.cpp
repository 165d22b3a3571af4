#include "truth/instances.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "import/scene_file/origin.h"
#include "scene/tree.h"

namespace glint {
namespace {

using scene_file::Entry;

/// The nearest entry at or above this one that has a label, or else itself.
uint32_t whole_of(const SceneOrigin& origin, uint32_t id) {
    for (uint32_t at = origin.entries.empty() ? kNone : origin.entry_of_id.at(id); at != kNone;) {
        const Entry& entry = origin.entries[at];
        if (!entry.label.empty()) return entry.id;
        at = entry.parent;
    }
    return id;
}

AffineD as_written(const SceneOrigin& origin, const Entry& entry) {
    if (entry.list == scene_file::List::Objects) return entry.world.exact;
    return entry.parent == kNone ? entry.stance.local : origin.entries[entry.parent].world.exact * entry.stance.local;
}

}  // namespace

Instances::Instances(const Scene& scene) : of_object(scene.objects.size(), kNone) {
    if (!scene.tree || !scene.origin) return;
    const SceneTree& tree = *scene.tree;
    const SceneOrigin& origin = *scene.origin;
    std::map<uint32_t, std::vector<uint32_t>> objects;
    for (uint32_t object = 0; object < scene.objects.size(); ++object) {
        const uint32_t node = tree.of_object(object);
        if (node != kNone) objects[whole_of(origin, tree[node].id.entry)].push_back(object);
    }

    classes = origin.classes;
    std::unordered_map<std::string_view, uint32_t> numbers{{"", 0}};
    for (const std::string& name : classes) numbers.emplace(name, uint32_t(numbers.size()));
    const std::unordered_set<uint32_t> turned(origin.turned.begin(), origin.turned.end());
    const AffineD turn = AffineD{.origin = scene.anchor} * to_double(origin.turn) * AffineD{.origin = -scene.anchor};

    for (auto& [id, members] : objects) {
        Instance instance{.id = id, .name = tree[tree.find({id})].name};
        if (!origin.entries.empty()) {
            const Entry& entry = origin.entry({id});
            instance.label = entry.label;
            instance.class_number = numbers.at(entry.label);
            instance.to_world = as_written(origin, entry);
        }
        if (origin.stood_upright) instance.to_world = AffineD{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} * instance.to_world;
        if (turned.contains(tree[tree.of_object(members.front())].id.entry))
            instance.to_world = turn * instance.to_world;
        for (const uint32_t object : members) of_object[object] = uint32_t(all.size());
        instance.objects = std::move(members);
        all.push_back(std::move(instance));
    }
}

}  // namespace glint
