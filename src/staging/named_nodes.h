// Options that name nodes of the scene's tree.
#pragma once

#include "scene/scene.h"
#include "scene/tree.h"

namespace glint {

/// All at or below the nodes that the words name (see `find_nodes`). Throws an InputError for a word that names none.
NodeContents named_contents(const Scene& scene, std::string_view option, std::span<const std::string> words);

/// `--hide`. They stay hidden while an animation plays.
void hide_nodes(Scene& scene, std::span<const std::string> words);

}  // namespace glint
