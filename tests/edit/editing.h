#pragma once

#include "edit/changes.h"
#include "edit/floor.h"
#include "edit/lamps.h"
#include "edit/materials.h"
#include "edit/nodes.h"
#include "edit/studio.h"
#include "import/scene_files.h"

namespace glint::test {

/// A glTF with a hierarchy, variants, an animation, a light and a camera.
inline const std::string kLampshade =
    R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 4]}],
    "nodes": [{"name": "lamp", "children": [1, 2, 3], "translation": [1, 0, 0]}, {"name": "shade", "mesh": 0},
              {"name": "shade", "mesh": 0, "rotation": [0, 0.6, 0, 0.8], "scale": [1, 2, 1]},
              {"name": "bulb", "translation": [0, 2, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
              {"name": "eye", "camera": 0, "translation": [0, 1, 6]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]},
                   "KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "night"}]}},
    "materials": [{"name": "linen"}, {"name": "ink", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0.2, 1]}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0,
                "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}]}],
    "buffers": [{"byteLength": 68, "uri": "data:application/octet-stream;base64,)"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAIBAAAAAAAAAAAA="
    R"("}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})";

inline Scene edited(const Scene& scene, const std::function<void(SceneDraft&)>& change) {
    SceneDraft draft(scene);
    change(draft);
    return draft.finish().value_or(scene);
}

inline NodeId id_of(const Scene& scene, std::string_view word) {
    return (*scene.tree)[find_nodes(*scene.tree, word).at(0)].id;
}

}  // namespace glint::test
