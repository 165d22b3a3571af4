#pragma once

#include <span>

#include "kernels/sampling/distribution.h"

namespace glint {

/// Writes the n + 1 entries of a histogram, and gives the weights' sum. If that is 0, the first bin takes all.
double fill_histogram(std::span<const double> weights, HistogramBin* bins);

}  // namespace glint
