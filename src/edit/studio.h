// Staging that is fitted to the product.
#pragma once

#include "edit/draft.h"

namespace glint {

/// A group of a seamless backdrop and key, fill and rim lights, for a camera at this point, under a dim sky. It takes
/// the place of one that was added before.
NodeId add_studio(SceneDraft& draft, const Vec3d& camera);

/// Moves a node that has just been added next to the rest of the product, on the same level.
void place_beside_product(SceneDraft& draft, NodeId node);

/// Moves a light to where its reflection in the surface at `point` is seen from `eye`, and aims it there. It keeps its
/// distance. Both points are from the scene's anchor.
void place_highlight(SceneDraft& draft, NodeId light, uint32_t object, Vec3 point, Vec3 eye);

/// To the digits that `size` would have, so that the scene file reads as if it had been typed.
double rounded(double value, double size, int digits);

}  // namespace glint
