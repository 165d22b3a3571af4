#pragma once

#include "staging/framing.h"

namespace glint {

/// From where a model shows best: the usual three-quarter view or, for a flat one, from nearer its face.
/// `points` are its outline, and `level` is its `level_frame`.
Side best_side(const Scene& scene, std::span<const Vec3> points, const Affine& level);

/// Whether the model is flat, single-sided and faces away, so that a camera on that side looks right through it.
bool shows_only_its_back(const Scene& scene, std::span<const Vec3> points, const Camera& camera);

}  // namespace glint
