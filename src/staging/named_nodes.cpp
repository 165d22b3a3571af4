#include "staging/named_nodes.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "staging/adjusted_animation.h"

namespace glint {

NodeContents named_contents(const Scene& scene, std::string_view option, std::span<const std::string> words) {
    constexpr size_t kMostSuggested = 1000;
    const SceneTree tree = scene.tree ? *scene.tree : flat_tree(scene);
    std::vector<uint32_t> nodes;
    for (const std::string& word : words) {
        const std::vector<uint32_t> found = find_nodes(tree, word);
        nodes.insert(nodes.end(), found.begin(), found.end());
        if (!found.empty()) continue;
        std::vector<std::string_view> names;
        for (uint32_t i = 0; i < std::min<size_t>(tree.size(), kMostSuggested); ++i) names.push_back(tree[i].name);
        throw InputError(fmt::format("--{}: nothing in the scene is named {}{} (`glint info --tree` lists the names)",
                                     option, quote(word), suggestion(word, names)));
    }
    return contents_of(tree, nodes);
}

void hide_nodes(Scene& scene, std::span<const std::string> words) {
    if (words.empty()) return;
    const auto hide = [hidden = named_contents(scene, "hide", words)](Scene& set) {
        for (const uint32_t index : hidden.objects) set.objects[index].visible = false;
        for (const uint32_t index : hidden.lights) set.lights[index].visible = false;
    };
    hide(scene);
    AdjustedAnimation::wrap(scene, [hide](const Animation& animation, Scene& posed, float seconds) {
        animation.pose(posed, seconds);
        hide(posed);
    });
}

}  // namespace glint
