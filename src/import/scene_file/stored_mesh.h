// A mesh, bit for bit, as a PLY file that other programs can open too.
#pragma once

#include <string>

#include "import/context.h"

namespace glint::scene_file {

std::string encode_stored_mesh(const Mesh& mesh);
Mesh decode_stored_mesh(const std::string& bytes, const std::string& name, Diagnostics& diagnostics);

}  // namespace glint::scene_file
