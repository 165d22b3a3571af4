// A comparison in words.
#pragma once

#include "compare/comparison.h"

namespace glint {

/// Such as "differ by more than their noise (p < 1e-30)", to follow "the images".
std::string verdict(const Comparison& comparison);

/// Lines that say where the images differ and by how much, what could have been seen, and the metrics.
std::vector<std::string> details(const Comparison& comparison);

/// Such as "FLIP 0.02, threshold 0.01".
std::string figures(const PlainResult& plain);

/// Such as "a, b and 12 more".
std::string listed(const std::vector<std::string>& items, size_t most = 8);

}  // namespace glint
