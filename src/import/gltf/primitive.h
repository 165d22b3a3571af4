#pragma once

#include "import/gltf/deformation.h"
#include "import/gltf/materials.h"

namespace glint::gltf {

/// The most that reading a primitive gives, from the counts that the file declares.
struct PrimitiveSize {
    uint64_t vertices = 0, triangles = 0;
    uint64_t deformations = 0;  ///< Morph targets and joint sets.
};

PrimitiveSize primitive_size(const Document& document, const tinygltf::Primitive& primitive);

/// Nothing, and a warning, for points, lines and a primitive without positions.
std::optional<RestShape> read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                                        const MaterialEntry& material, const std::string& place);

}  // namespace glint::gltf
