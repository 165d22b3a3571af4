#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "image/image.h"

namespace glint {

enum class Metric { Flip, Rmse, RelativeMse, Psnr };

/// As options and JSON have them, in the order of Metric.
inline constexpr std::array<std::string_view, 4> kMetricNames{"flip", "rmse", "relmse", "psnr"};

struct MetricInfo {
    std::string_view label;
    double default_threshold;
    bool higher_is_better = false;
};

inline MetricInfo info(Metric metric) {
    constexpr MetricInfo kTable[] = {{"FLIP", 0.01}, {"RMSE", 0.01}, {"relative MSE", 0.001}, {"PSNR", 40, true}};
    return kTable[size_t(metric)];
}

struct Metrics {
    double flip = 0;          ///< The mean of `flip_map`: LDR-FLIP if both files were of integers, else HDR-FLIP.
    double rmse = 0;          ///< Of linear red, green and blue.
    double relative_mse = 0;  ///< Each squared error over the square of the reference plus 0.01.
    double psnr = 0;  ///< Decibels, of the values clipped to [0, 1] and sRGB-encoded. Infinite if they are equal.
    std::vector<float> flip_map;

    double operator[](Metric metric) const { return std::array{flip, rmse, relative_mse, psnr}[size_t(metric)]; }
};

/// The images have one size and finite values.
Metrics measure(const Image& reference, const Image& test);

}  // namespace glint
