// The entries of a scene file's "cameras".
#pragma once

#include "import/scene_file/entries.h"
#include "scene/scene.h"

namespace glint::scene_file {

/// `parent` is null at the top of the tree. Fills in the entry's stance, and its node's kind and index.
void add_camera(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, Node& node);

/// Applies the keys that do not place it.
void read_lens(Camera& camera, const JsonValue& json, Keys other_keys);

/// From "world_to_camera", whose camera looks along +Z with +Y down as in OpenCV, to our own camera's matrix.
AffineD read_pose(const JsonValue& json);

/// Those that "intrinsics" stands for.
inline const Keys kIntrinsicKeys{"fov", "fov_axis", "shift", "pixel_aspect", "skew"};

}  // namespace glint::scene_file
