#pragma once

#include "import/scene_file/material_writer.h"

namespace glint::scene_file {

/// A change to a part or material that its model lacks, as the scene file had it but for the names of files and
/// materials, which are those of the file being written.
std::string unmatched_change_text(const JsonValue& change, const SceneOrigin& origin, MaterialWriter& materials,
                                  const DataFolder& data);

}  // namespace glint::scene_file
