#pragma once

#include "base/embedded.h"

namespace glint::viewer {

const EmbeddedFiles& embedded_files();

/// A shader, font or asset that the build put into the program, by its file name. Throws std::out_of_range for any
/// other.
inline std::string_view embedded_file(std::string_view name) { return embedded_files().at(name); }

}  // namespace glint::viewer
