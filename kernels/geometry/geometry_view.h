// The scene's surfaces as shading sees them. The BVH keeps positions of its own.
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/math/affine.h"
#include "kernels/math/span.h"

namespace glint {

/// Where a mesh starts in each array; kNone for an attribute that it lacks. Its indices count from there.
struct alignas(16) MeshData {
    uint32_t first_triangle, triangle_count;
    uint32_t first_position, first_normal, first_tangent, first_color;
    uint32_t first_uv[2];
};

enum ObjectFlag : uint32_t {
    kObjectHidden = 1,         ///< Never hit. Also set if the transform is singular.
    kObjectCutout = 2,         ///< Each candidate hit must pass `is_solid_at`.
    kObjectMirrored = 4,       ///< The transform's determinant is negative.
    kObjectUntransformed = 8,  ///< The transform is the identity.
    kObjectShadowCatcher = 16,
    kObjectInsideOut = 32,  ///< The front is the other side: inside a sphere, or where vertices run clockwise.
    kObjectFacetedShadows = 64,
    kObjectShell = 128,        ///< Some of it belongs to a shell. It has kObjectCutout too.
    kObjectHoles = 256,        ///< Its material is not opaque everywhere. It has kObjectCutout too.
    kObjectOwnTangents = 512,  ///< They are its file's, and no texture's transform turns them.
    kObjectUnseen = 1024,      ///< Camera rays go through it.
    kObjectMovable = 2048,     ///< It is never merged with others in the BVH.
};

/// One entry for each of the scene's objects, in the same order.
struct alignas(16) ObjectData {
    Shape shape;
    uint32_t mesh;
    uint32_t material;
    uint32_t flags;
    Affine to_world, to_object;
};

struct GeometryView {
    Span<ObjectData> objects;
    Span<MeshData> meshes;
    Span<TriangleIndices> triangles;
    Span<Vec3> positions, normals;
    Span<Vec4> tangents, colors;
    Span<Vec2> uvs;
    Span<uint32_t> matte_ids;  ///< For each object, the first with its name: they share a matte.
};

}  // namespace glint
