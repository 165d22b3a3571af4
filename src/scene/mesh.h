#pragma once

#include <array>
#include <vector>

#include "kernels/geometry/shape.h"
#include "kernels/math/bounds.h"
#include "scene/anchor.h"

namespace glint {

/// Each attribute is empty or has one entry per position. The front is where vertices run counter-clockwise in
/// object space, and the normals, if any, lie on that side.
struct Mesh {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;   ///< Unit length. Without them the mesh is faceted.
    std::vector<Vec4> tangents;  ///< As in glTF: the bitangent is cross(normal, xyz) * w and points up the image.
    std::array<std::vector<Vec2>, 2> uvs;
    std::vector<Vec4> colors;  ///< Linear RGBA.
    std::vector<TriangleIndices> triangles;
    bool generated_tangents = false;  ///< They follow from the UVs, so a texture's transform turns them.
    bool faceted_shadows = false;     ///< As in Mitsuba, rays leave from the flat triangles, whatever the normals say.
    Vec3d anchor;                     ///< The file's coordinates are this plus `positions`.

    Bounds bounds() const;
};

}  // namespace glint
