// Renders made of random numbers, whose true means are known.
#pragma once

#include <functional>
#include <random>

#include "image/image.h"

namespace glint::test {

/// A sample's value, given the pixel and a uniform number.
using Integrand = std::function<double(uint32_t x, uint32_t y, double u)>;

struct Simulation {
    Integrand integrand;
    uint32_t samples = 32;
    bool stratified = false;
    uint32_t width = 24, height = 20;

    Image render(uint64_t seed) const {
        std::mt19937_64 random(seed);
        Image image{width, height};
        std::vector<float> means, variances;
        for (uint32_t i = 0; i < width * height; ++i) {
            double sum = 0, squares = 0;
            for (uint32_t k = 0; k < samples; ++k) {
                const double u = double(random() >> 11) * 0x1p-53;
                const double value = integrand(i % width, i / width, stratified ? (k + u) / samples : u);
                sum += value;
                squares += value * value;
            }
            means.push_back(float(sum / samples));
            variances.push_back(samples == 1 ? 0 : float(std::max(squares - sum * sum / samples, 0.0) / (samples - 1)));
        }
        for (const std::string name : {"R", "G", "B"}) {
            image.add(name) = means;
            image.add("variance." + name, true) = variances;
        }
        image.add("samples", true).assign(means.size(), float(samples));
        return image;
    }
};

inline Integrand constant(double value) {
    return [value](uint32_t, uint32_t, double) { return value; };
}

inline double noisy_ramp(uint32_t x, uint32_t /*y*/, double u) { return (0.2 + 0.02 * x) * 2 * u; }

inline Integrand scaled(double factor, const Integrand& integrand = noisy_ramp) {
    return [=](uint32_t x, uint32_t y, double u) { return factor * integrand(x, y, u); };
}

}  // namespace glint::test
