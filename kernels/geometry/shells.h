// A shell is a single-sided surface that faces inwards, as a room or a cartoon's outline does. It is open in a frame
// whose camera sees it from outside: light then goes through it as if it were not there.
#pragma once

#include "kernels/math/span.h"

namespace glint {

/// A patch is a connected part of a mesh. A shell is made of patches, which may be of several objects.
struct ObjectPatches {
    uint32_t first_triangle;  ///< In `ShellView::patches`; kNone if the object is one patch.
    uint32_t first_patch;     ///< In `ShellView::shells`.
};

struct ShellView {
    Span<ObjectPatches> objects;  ///< They count for those with kObjectShell.
    Span<uint32_t> patches;       ///< For each triangle of a mesh, its patch or kNone.
    Span<uint32_t> shells;        ///< For each patch of an object, its shell or kNone.
    Span<uint8_t> open;           ///< For each shell, with kSceneOpenShells.

    /// Or kNone.
    GLINT_HD uint32_t shell_of(uint32_t object, uint32_t primitive) const {
        const ObjectPatches& of = objects[object];
        const uint32_t patch = of.first_triangle == kNone ? 0 : patches[of.first_triangle + primitive];
        return patch == kNone ? kNone : shells[of.first_patch + patch];
    }
};

}  // namespace glint
