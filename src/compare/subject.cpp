#include "compare/subject.h"

#include <cmath>

#include "image/image.h"

namespace glint {
namespace {

/// A tenth of the relative noise of the noisiest pixels, which are mostly the object's edges.
float quiet_limit(std::vector<float> noise) {
    constexpr float kRounding = 1e-4F, kNoBackdropIsNoisier = 0.05F;
    std::erase_if(noise, [](float value) { return value < kRounding; });
    if (noise.empty()) return 0;
    const auto noisiest = noise.begin() + std::ssize(noise) * 99 / 100;
    std::ranges::nth_element(noise, noisiest);
    return std::min(*noisiest / 10, kNoBackdropIsNoisier);
}

Subject without_quiet_surround(const Image& image, std::span<const float> variance) {
    const Tiling tiling{image.width, image.height};
    const std::vector<float>& level = image.find("G")->values;
    std::vector<float> noise(level.size());
    for (size_t i = 0; i < noise.size(); ++i) {
        noise[i] = level[i] > 0 && is_finite(level[i]) && variance[i] > 0 ? std::sqrt(variance[i]) / level[i] : 0;
    }
    const float limit = quiet_limit(noise);
    Subject subject{std::vector<bool>(noise.size(), true)};
    std::vector<size_t> pending;
    const auto reach = [&](size_t pixel) {
        if (!subject.pixels[pixel] || noise[pixel] >= limit) return;
        subject.pixels[pixel] = false;
        pending.push_back(pixel);
    };
    for (size_t i = 0; i < noise.size(); ++i) {
        const size_t x = i % image.width, y = i / image.width;
        if (x == 0 || y == 0 || x + 1 == image.width || y + 1 == image.height) reach(i);
    }
    while (!pending.empty()) {
        const size_t pixel = pending.back();
        pending.pop_back();
        tiling.for_neighbours(pixel, 1, reach);
    }
    return subject;
}

}  // namespace

double Subject::share() const {
    return pixels.empty() ? 1 : double(std::count(pixels.begin(), pixels.end(), true)) / double(pixels.size());
}

Subject find_subject(const Image& image, std::span<const float> variance) {
    const ImageChannel* cover = image.find("Z");
    if (!cover && is_transparent(image)) cover = image.find("A");
    if (!cover) return without_quiet_surround(image, variance);
    constexpr float kStandsForInfinity = 1e9F;  // Other renderers give the sky such a depth.
    Subject subject;
    for (const float value : cover->values) subject.pixels.push_back(value > 0 && value < kStandsForInfinity);
    return subject.share() > 0 ? subject : Subject{};
}

}  // namespace glint
