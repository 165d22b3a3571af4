#pragma once

#include "kernels/geometry/ray.h"
#include "kernels/materials/material_data.h"

namespace glint {

/// The material that shades a hit, and what decides which steps the hit takes.
struct Encounter {
    uint32_t material;
    uint32_t flags;  ///< The material's.
    MaterialModel model;
    uint32_t object_flags;
    uint32_t front;

    GLINT_HD bool has(MaterialFlag flag) const { return flags & flag; }
    GLINT_HD float side() const { return front ? 1 : -1; }
};

}  // namespace glint
