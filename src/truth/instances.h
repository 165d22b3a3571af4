// Whole objects: all that one entry of a scene file places, or all below an entry that has a label.
#pragma once

#include <string>
#include <vector>

#include "import/precise_affine.h"
#include "scene/scene.h"

namespace glint {

struct Instance {
    uint32_t id = 0;  ///< The entry's.
    std::string name, label;
    uint32_t class_number = 0;  ///< 0 without a label.
    AffineD to_world;           ///< From the entry's coordinates to the user's, as the scene is staged.
    std::vector<uint32_t> objects;
};

struct Instances {
    explicit Instances(const Scene& scene);

    std::vector<Instance> all;        ///< By rising id.
    std::vector<uint32_t> of_object;  ///< Indices into those. kNone for what staging has added.
    std::vector<std::string> classes;
};

}  // namespace glint
