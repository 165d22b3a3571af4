#pragma once

#include <string_view>

#include "kernels/materials/parameters.h"

namespace glint::viewer {

/// One sentence for a tooltip, on what a material's input does.
std::string_view input_help(Param param);

}  // namespace glint::viewer
