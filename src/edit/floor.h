#pragma once

#include "edit/draft.h"

namespace glint {

/// Lowers each node until it rests on what is beneath it, or on y = 0 if nothing is. One that has sunk in by less than
/// half its height rises.
void drop_to_floor(SceneDraft& draft, std::span<const NodeId> nodes);

}  // namespace glint
