#include "regression/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "image/ties.h"

namespace glint {
namespace {

bool is_picture(const std::string& name) { return name == "R" || name == "G" || name == "B" || name == "A"; }
bool is_statistic(const std::string& name) { return name == "samples" || name.starts_with("variance."); }

std::string place(const Image& image, size_t pixel) {
    return fmt::format("({}, {})", pixel % image.width, pixel / image.width);
}

void check_same_region(const Image& a, const Image& b) {
    if (a.width != b.width || a.height != b.height) {
        throw InputError(fmt::format("the sizes differ: {}x{} and {}x{}", a.width, a.height, b.width, b.height));
    }
    if (a.full_width > 0 && b.full_width > 0 &&
        std::tie(a.left, a.top, a.full_width, a.full_height) != std::tie(b.left, b.top, b.full_width, b.full_height)) {
        throw InputError(fmt::format("the crops differ: at ({}, {}) of {}x{} and at ({}, {}) of {}x{}", a.left, a.top,
                                     a.full_width, a.full_height, b.left, b.top, b.full_width, b.full_height));
    }
}

void check_statistics(const Image& image, std::string_view which) {
    for (const ImageChannel& channel : image.channels) {
        if (!is_statistic(channel.name)) continue;
        const float least = channel.name == "samples" ? 1 : 0;
        const auto bad = std::ranges::find_if(channel.values, [&](float v) { return !is_finite(v) || v < least; });
        if (bad == channel.values.end()) continue;
        throw InputError(fmt::format("the {} image's channel {} cannot be {}, as it is at {}", which,
                                     quote(channel.name), *bad, place(image, bad - channel.values.begin())));
    }
}

/// Only what the methods read, so that the copy is small.
Image picture_of(const Image& image) {
    Image copy{.width = image.width, .height = image.height, .precision = image.precision};
    for (const ImageChannel& channel : image.channels) {
        if (is_picture(channel.name) || is_statistic(channel.name)) copy.channels.push_back(channel);
    }
    if (!copy.find("A")) std::ranges::fill(copy.add("A"), 1.0F);
    mark_tied_pixels(copy, tied_pixels(image));
    return copy;
}

std::vector<float>& values_of(Image& image, std::string_view name) {
    return std::ranges::find(image.channels, name, &ImageChannel::name)->values;
}

/// Zeroes in both images what is not finite in either, and lists those pixels unless both hold the same infinity.
std::set<size_t> clear_non_finite(Image& a, Image& b) {
    std::set<size_t> pixels;
    for (const char* name : {"R", "G", "B", "A"}) {
        std::vector<float>&first = values_of(a, name), &second = values_of(b, name);
        for (size_t i = 0; i < first.size(); ++i) {
            if (is_finite(first[i]) && is_finite(second[i])) continue;
            if (first[i] != second[i]) pixels.insert(i);
            first[i] = second[i] = 0;
        }
    }
    return pixels;
}

void note_other_layers(const Image& a, const Image& b, Comparison& result) {
    std::set<std::string> layers;
    for (const Image* image : {&a, &b}) {
        for (const ImageChannel& channel : image->channels) {
            if (is_picture(channel.name) || is_statistic(channel.name)) continue;
            layers.insert(quote(channel.name.substr(0, channel.name.rfind('.'))));
        }
    }
    if (layers.empty()) return;
    result.notes.push_back(fmt::format("only an exact comparison reads the layers {}", fmt::join(layers, ", ")));
}

void compare_bits(const Image& a, const Image& b, Comparison& result) {
    result.heat.assign(a.pixel_count(), 0);
    for (const ImageChannel& channel : b.channels) {
        if (!a.find(channel.name)) result.faults.push_back("only the second image has channel " + quote(channel.name));
    }
    for (const ImageChannel& channel : a.channels) {
        const ImageChannel* other = b.find(channel.name);
        if (!other) result.faults.push_back("only the first image has channel " + quote(channel.name));
        bool is_first = true;
        for (size_t i = 0; other && i < a.pixel_count(); ++i) {
            if (std::bit_cast<uint32_t>(channel.values[i]) == std::bit_cast<uint32_t>(other->values[i])) continue;
            result.heat[i] = 1;
            if (!std::exchange(is_first, false)) continue;
            result.faults.push_back(fmt::format("channel {} first differs at {}: {} and {}", quote(channel.name),
                                                place(a, i), channel.values[i], other->values[i]));
        }
    }
    result.unequal_pixels = std::ranges::count(result.heat, 1.0F);
}

Image alpha_as_grey(const Image& image) {
    Image grey{.width = image.width, .height = image.height, .precision = Precision::Integer};
    for (const char* name : {"R", "G", "B"}) grey.add(name) = image.find("A")->values;
    return grey;
}

void compare_by_metric(const Image& a, const Image& b, const CompareSettings& settings, Comparison& result) {
    result.metric = settings.metric.value_or(Metric::Flip);
    const MetricInfo metric = info(result.metric);
    result.threshold = settings.threshold.value_or(metric.default_threshold);
    const auto passes = [&](double value) {
        return metric.higher_is_better ? value >= result.threshold : value <= result.threshold;
    };
    result.differ = !passes(result.metrics[result.metric]);
    result.heat = result.metrics.flip_map;
    if (!is_transparent(a) && !is_transparent(b)) return;
    const double of_alpha = measure(alpha_as_grey(a), alpha_as_grey(b))[result.metric];
    if (!passes(of_alpha)) result.faults.push_back(fmt::format("the {} of alpha is {:.4g}", metric.label, of_alpha));
}

void compare_by_noise(const Image& a, const Image& b, const NoiseSettings& settings, Comparison& result) {
    check_statistics(a, "first");
    check_statistics(b, "second");
    result.noise_settings = settings;
    result.noise = test_against_noise(a, b, settings);
    result.differ = !result.noise.findings.empty();
    // The threshold lands in the middle of the range, and noise stays near its dark end.
    for (const float evidence : result.noise.evidence) result.heat.push_back(1 - 1 / (1 + evidence));
}

/// The denoiser, which keeps its input as this layer, mixes neighbours and leaves the variance as it was.
bool is_denoised(const Image& image) { return image.find("noisy.R") != nullptr; }

Method choose_method(const Image& a, const Image& b, const CompareSettings& settings, std::vector<std::string>& notes) {
    if (settings.exact) return Method::Exact;
    if (settings.metric || settings.threshold) return Method::Metric;
    if (!has_variance(a) || !has_variance(b)) {
        const char* lacking = has_variance(a)   ? "the second image has no"
                              : has_variance(b) ? "the first image has no"
                                                : "neither image has";
        notes.push_back(
            fmt::format("{} variance, so noise counts as a difference; EXR files rendered with "
                        "--aov variance can be tested against their noise",
                        lacking));
        return Method::Metric;
    }
    if (!is_denoised(a) && !is_denoised(b)) return Method::Noise;
    notes.emplace_back("a denoised image cannot be tested against its noise");
    return Method::Metric;
}

}  // namespace

Comparison compare(const Image& a, const Image& b, const CompareSettings& settings) {
    check_same_region(a, b);
    Comparison result{.width = a.width, .height = a.height};
    result.method = choose_method(a, b, settings, result.notes);
    Image first = picture_of(a), second = picture_of(b);
    const std::set<size_t> broken = clear_non_finite(first, second);
    result.metrics = measure(first, second);
    if (result.method == Method::Exact) {
        compare_bits(a, b, result);
    } else {
        if (result.method == Method::Noise) compare_by_noise(first, second, settings.noise, result);
        if (result.method == Method::Metric) compare_by_metric(first, second, settings, result);
        note_other_layers(a, b, result);
        for (const size_t pixel : broken) result.heat[pixel] = 1;
        if (!broken.empty()) {
            result.faults.push_back(fmt::format("NaN or infinity in {} of the pixels, the first at {}", broken.size(),
                                                place(a, *broken.begin())));
        }
    }
    result.differ |= !result.faults.empty();
    return result;
}

}  // namespace glint
