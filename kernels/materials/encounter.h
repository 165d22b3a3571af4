#pragma once

#include "kernels/geometry/geometry_view.h"
#include "kernels/geometry/ray.h"
#include "kernels/materials/material_data.h"

namespace glint {

/// The cheapest kind that can shade an object with these ObjectFlags, whose material is of this kind.
GLINT_HD ShadeKind shade_kind_of(uint32_t object_flags, ShadeKind kind) {
    if (object_flags & kObjectShadowCatcher) return ShadeKind::General;
    return (object_flags & kObjectUnseen) && kind == ShadeKind::Matte ? ShadeKind::Classic : kind;
}

/// The material that shades a hit, and what decides which steps the hit takes.
struct Encounter {
    uint32_t material;
    uint32_t flags;  ///< The material's.
    MaterialModel model;
    uint32_t object_flags;
    uint32_t front;

    GLINT_HD bool has(MaterialFlag flag) const { return flags & flag; }
    GLINT_HD bool is_unseen() const { return (object_flags & kObjectUnseen) || (has(kMaterialCullsBack) && !front); }
    GLINT_HD float side() const { return front ? 1 : -1; }
};

}  // namespace glint
