#include "compare/flip.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <future>
#include <numeric>

#include "kernels/math/color.h"

namespace glint {
namespace {

using Plane = std::vector<float>;
using Kernel = std::vector<float>;

constexpr float kPixelsPerDegree = 3840 * kPi / 180;

/// Linear Rec. 709 to XYZ over that of white, and back.
Vec3 to_relative_xyz(Vec3 c) {
    return Vec3{dot(c, {0.41238656F, 0.35759149F, 0.18045049F}), dot(c, {0.21263682F, 0.71518298F, 0.07218020F}),
                dot(c, {0.01933062F, 0.11919716F, 0.95037259F})} /
           Vec3{0.95042855F, 1, 1.08890037F};
}

Vec3 from_relative_xyz(Vec3 c) {
    c *= Vec3{0.95042855F, 1, 1.08890037F};
    return {dot(c, {3.24100328F, -1.53739893F, -0.49861586F}), dot(c, {-0.96922433F, 1.87593007F, 0.04155422F}),
            dot(c, {0.05563942F, -0.20401120F, 1.05714893F})};
}

/// CIELAB, with the chroma fading in the dark as Hunt found it to.
Vec3 to_hunt_lab(Vec3 rgb) {
    constexpr float kDelta = 6.0F / 29;
    const auto curve = [](float t) {
        return t > kDelta * sqr(kDelta) ? std::cbrt(t) : t / (3 * sqr(kDelta)) + 4.0F / 29;
    };
    const Vec3 xyz = to_relative_xyz(rgb);
    const float x = curve(xyz.x), y = curve(xyz.y), z = curve(xyz.z), lightness = 116 * y - 16;
    return {lightness, 5 * lightness * (x - y), 2 * lightness * (y - z)};
}

float color_distance(Vec3 a, Vec3 b) {
    return std::pow(std::abs(a.x - b.x) + std::sqrt(sqr(a.y - b.y) + sqr(a.z - b.z)), 0.7F);
}

/// The first 40% of the distance from green to blue takes 95% of the range.
float color_error(Vec3 a, Vec3 b) {
    static const float largest = color_distance(to_hunt_lab({0, 1, 0}), to_hunt_lab({0, 0, 1}));
    const float share = color_distance(a, b) / largest;
    return share < 0.4F ? share * (0.95F / 0.4F) : mix(0.95F, 1, (share - 0.4F) / 0.6F);
}

template <class Shape>
Kernel tabulate(float reach, const Shape& shape) {
    Kernel kernel;
    for (int x = -int(std::ceil(reach)); x <= int(std::ceil(reach)); ++x) kernel.push_back(shape(float(x)));
    return kernel;
}

/// The positive weights then sum to 1, and the negative ones to -1.
Kernel balanced(Kernel kernel) {
    float positive = 0, negative = 0;
    for (const float weight : kernel) (weight > 0 ? positive : negative) += std::abs(weight);
    for (float& weight : kernel) weight /= weight > 0 ? positive : max(negative, FLT_MIN);
    return kernel;
}

/// A Gaussian of the eye's contrast sensitivity, with its width as the paper gives it.
Kernel sensitivity_kernel(float b) {
    const float reach = 3 * std::sqrt(0.04F / 2) / kPi * kPixelsPerDegree;
    return tabulate(reach, [&](float x) { return std::exp(-sqr(kPi * x / kPixelsPerDegree) / b); });
}

float sensitivity_mass(float a, float b) {
    const Kernel kernel = sensitivity_kernel(b);
    return a * std::sqrt(kPi / b) * sqr(std::accumulate(kernel.begin(), kernel.end(), 0.0F));
}

/// A separable convolution that repeats the border.
Plane convolve(const Plane& source, int width, const Kernel& across, const Kernel& down) {
    const int height = int(source.size() / width), radius = int(across.size() / 2);
    Plane result(source.size()), row(width + 2 * radius);
    const auto accumulate = [width](float* sum, const float* term, float weight) {
        for (int x = 0; x < width; ++x) sum[x] += weight * term[x];
    };
    for (int y = 0; y < height; ++y) {
        std::ranges::fill(row, 0.0F);
        for (int k = 0; k <= 2 * radius; ++k) {
            accumulate(&row[radius], &source[size_t(clamp(y + k - radius, 0, height - 1)) * width], down[k]);
        }
        std::fill_n(row.begin(), radius, row[radius]);
        std::fill_n(row.rbegin(), radius, row[radius + width - 1]);
        for (int k = 0; k <= 2 * radius; ++k) accumulate(&result[size_t(y) * width], &row[k], across[k]);
    }
    return result;
}

/// What the eye makes of an image.
struct Percept {
    std::vector<Vec3> color;
    Plane edges, points;
};

std::vector<Vec3> blurred_colors(const Plane& luma, const Plane& red_green, const Plane& blue_yellow, int width) {
    const auto blur = [width](const Plane& plane, float b) {
        const Kernel kernel = balanced(sensitivity_kernel(b));
        return convolve(plane, width, kernel, kernel);
    };
    const Plane y = blur(luma, 0.0047F), x = blur(red_green, 0.0053F);
    const Plane z_wide = blur(blue_yellow, 0.04F), z_narrow = blur(blue_yellow, 0.025F);
    const float wide = sensitivity_mass(34.1F, 0.04F), narrow = sensitivity_mass(13.5F, 0.025F);
    std::vector<Vec3> colors(y.size());
    for (size_t i = 0; i < y.size(); ++i) {
        const float z = mix(z_narrow[i], z_wide[i], wide / (wide + narrow));
        colors[i] = to_hunt_lab(saturate(from_relative_xyz({y[i] + x[i], y[i], y[i] - z})));
    }
    return colors;
}

/// The strength of the response to a first or second derivative of a Gaussian, across and down.
Plane features(const Plane& luma, int width, int order) {
    constexpr float kSigma = 0.5F * 0.082F * kPixelsPerDegree;
    const auto gaussian = [](float x) { return std::exp(-0.5F * sqr(x / kSigma)); };
    const Kernel smooth = balanced(tabulate(3 * kSigma, gaussian));
    const Kernel detect =
        balanced(tabulate(3 * kSigma, [&](float x) { return (order == 1 ? -x : sqr(x / kSigma) - 1) * gaussian(x); }));
    Plane across = convolve(luma, width, detect, smooth);
    const Plane down = convolve(luma, width, smooth, detect);
    for (size_t i = 0; i < across.size(); ++i) across[i] = std::sqrt(sqr(across[i]) + sqr(down[i]));
    return across;
}

template <class Curve>
Percept perceive(const Image& image, const Curve& curve) {
    const ColorView color(image);
    Plane luma(image.pixel_count()), red_green(luma), blue_yellow(luma);
    for (size_t i = 0; i < luma.size(); ++i) {
        const Vec3 xyz = to_relative_xyz({curve(color[i].x), curve(color[i].y), curve(color[i].z)});
        luma[i] = xyz.y;
        red_green[i] = xyz.x - xyz.y;
        blue_yellow[i] = xyz.y - xyz.z;
    }
    const int width = int(image.width);
    return {blurred_colors(luma, red_green, blue_yellow, width), features(luma, width, 1), features(luma, width, 2)};
}

/// Raises `worst` to the error between the images as `curve` displays them.
template <class Curve>
void raise_errors(Plane& worst, const Image& reference, const Image& test, const Curve& curve) {
    auto pending = std::async(std::launch::async, [&] { return perceive(reference, curve); });
    const Percept b = perceive(test, curve), a = pending.get();
    for (size_t i = 0; i < worst.size(); ++i) {
        const float feature = max(std::abs(a.edges[i] - b.edges[i]), std::abs(a.points[i] - b.points[i]));
        const float feature_error = std::sqrt(feature / std::sqrt(2.0F));
        worst[i] = max(worst[i], std::pow(color_error(a.color[i], b.color[i]), 1 - feature_error));
    }
}

/// Narkowicz's fit to the ACES curve.
float aces(float x) {
    x = 0.6F * clamp(x, 0.0F, 1e6F);
    return saturate(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F));
}

}  // namespace

std::vector<float> ldr_flip(const Image& reference, const Image& test) {
    Plane errors(reference.pixel_count());
    raise_errors(errors, reference, test, [](float x) { return saturate(x); });
    return errors;
}

std::vector<float> hdr_flip(const Image& reference, const Image& test) {
    const ColorView color(reference);
    Plane luminances(reference.pixel_count());
    for (size_t i = 0; i < luminances.size(); ++i) luminances[i] = luminance(color[i]);
    const auto median = luminances.begin() + std::ssize(luminances) / 2;
    std::ranges::nth_element(luminances, median);
    const float brightest = max(std::ranges::max(luminances), FLT_EPSILON);

    constexpr float kShownAs85Percent = 2.1188723F;  // The root of aces(x) = 0.85.
    const float first = std::log2(kShownAs85Percent / brightest);
    const float last = std::log2(kShownAs85Percent / max(*median, FLT_EPSILON));
    const int exposures = max(2, int(std::ceil(last - first)));
    Plane errors(reference.pixel_count());
    for (int i = 0; i < exposures; ++i) {
        const float scale = std::exp2(mix(first, last, float(i) / float(exposures - 1)));
        raise_errors(errors, reference, test, [scale](float x) { return aces(scale * x); });
    }
    return errors;
}

}  // namespace glint
