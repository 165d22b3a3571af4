#pragma once

#include <map>
#include <string_view>

namespace glint {

/// What cmake/Embed.cmake put into the program, by file name.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

}  // namespace glint
