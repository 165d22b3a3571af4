// The entries of a scene file's "lights".
#pragma once

#include "import/scene_file/object_reader.h"

namespace glint::scene_file {

/// `parent` is null at the top of the tree. Fills in the entry's stance, and its node's kind and index.
void add_light(Scene& scene, const JsonValue& json, Entry& entry, const Entry* parent, Node& node,
               ObjectReader& objects, MaterialReader& materials);

/// Applies the keys that do not place it.
void change_light(Light& light, const JsonValue& json, Keys other_keys);

}  // namespace glint::scene_file
