#pragma once

#include <string_view>

namespace glint::viewer {

/// A shader, font or asset that the build put into the program, by its file name. Throws std::out_of_range for any
/// other.
std::string_view embedded_file(std::string_view name);

}  // namespace glint::viewer
