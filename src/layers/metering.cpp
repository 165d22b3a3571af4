#include "layers/metering.h"

#include <algorithm>
#include <cmath>

#include "kernels/math/color.h"

namespace glint {

std::vector<Reading> take_readings(const Image& image) {
    constexpr uint32_t kMostAcross = 128;
    const ColorView color(image);
    const ImageChannel* alpha = image.find("A");
    std::vector<Reading> readings;
    for (size_t y = 0; y < image.height; y += 1 + image.height / kMostAcross) {
        for (size_t x = 0; x < image.width; x += 1 + image.width / kMostAcross) {
            const size_t i = y * image.width + x;
            const float weight = alpha != nullptr ? alpha->values[i] : 1;
            if (weight > 0) readings.push_back({.luminance = luminance(color[i]) / weight, .weight = weight});
        }
    }
    return readings;
}

float metered_exposure(std::span<const Reading> readings) {
    // Shadows and lamps would pull a plain mean their way.
    constexpr double kFirstShare = 0.4, kLastShare = 0.95;
    constexpr double kMiddleGrey = 0.18, kMiddleReflectance = 0.3;
    std::vector<Reading> lit;
    std::ranges::copy_if(readings, std::back_inserter(lit),
                         [](const Reading& reading) { return reading.luminance > 0 && is_finite(reading.luminance); });
    std::ranges::stable_sort(lit, {}, &Reading::luminance);
    double total = 0, below = 0, counted = 0, stops = 0, reflectance = 0;
    for (const Reading& reading : lit) total += reading.weight;
    for (const Reading& reading : lit) {
        const double first = std::max(below, kFirstShare * total);
        below += reading.weight;
        const double weight = std::max(std::min(below, kLastShare * total) - first, 0.0);
        counted += weight;
        stops += weight * std::log2(double(reading.luminance));
        reflectance += weight * reading.reflectance;
    }
    if (counted == 0) return 0;
    const double target = kMiddleGrey * std::clamp(reflectance / counted / kMiddleReflectance, 0.5, 2.5);
    return float(std::clamp(std::round(100 * (std::log2(target) - stops / counted)) / 100, -64.0, 64.0));
}

float share(std::span<const Reading> readings, bool (*test)(const Reading&)) {
    double passed = 0, all = 0;
    for (const Reading& reading : readings) {
        all += reading.weight;
        if (test(reading)) passed += reading.weight;
    }
    return all > 0 ? float(passed / all) : 0;
}

}  // namespace glint
