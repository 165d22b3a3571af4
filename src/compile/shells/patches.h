#pragma once

#include <vector>

#include "kernels/math/affine.h"
#include "scene/mesh.h"

namespace glint {

/// Integrals over a surface that tell which way it is bent. Those of two surfaces add up.
struct Moments {
    double area = 0;
    Vec3d normal;     ///< Of the normal, which points to the front.
    Vec3d position;   ///< Of the position.
    double flux = 0;  ///< Of their dot product.

    Moments& operator+=(const Moments& other);
    /// The area is an estimate where a bent surface is scaled unevenly.
    Moments transformed(const Affine& m) const;
    /// 1 if the front is on the outside of the bend, -1 if on the inside, and 0 if the surface is nearly flat.
    int bend() const;
    /// Whether the surface is nearly closed and holds a body's worth of space in front of it, as scattered leaves do
    /// not.
    bool encloses_inwards() const;
};

/// A connected part of a mesh.
struct Patch {
    Moments moments;
    Bounds bounds;
    std::vector<Vec3> rim;     ///< The vertices of its open edges.
    std::vector<Vec3> points;  ///< Spread evenly over it.
};

/// The patches that may belong to a shell: those that face inwards, and the largest flat ones.
struct Patches {
    std::vector<Patch> list;
    std::vector<uint32_t> of_triangle;  ///< An index or kNone. Empty if all are in one patch, or all in none.
};

/// Triangles that share a position are connected.
Patches find_patches(const Mesh& mesh, bool inside_out);
/// Of the unit sphere, turned inside out.
Patches hollow_sphere();

}  // namespace glint
