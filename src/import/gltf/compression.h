#pragma once

#include "import/gltf/document.h"

namespace glint::gltf {

/// Refuses views that together would unpack to more than a file may hold. Many may name the same packed bytes.
void check_meshopt_size(const Document& document);

/// The bytes of a buffer view that has EXT_meshopt_compression.
std::string decode_meshopt(const tinygltf::Value& extension, std::span<const std::string_view> buffers,
                           const std::string& place);

/// Gives each primitive that has KHR_draco_mesh_compression plain accessors.
void decode_draco(Document& document);

}  // namespace glint::gltf
