// Compares a layer that should have no noise, such as depth or IDs, value by value.
#pragma once

#include "compare/channels.h"

namespace glint {

/// A sentence on how the layer differs, or none. The pixels that do are given a heat of 1.
std::string compare_values(const Image& a, const Image& b, const Layer& layer, double tolerance,
                           std::vector<float>& heat);

}  // namespace glint
