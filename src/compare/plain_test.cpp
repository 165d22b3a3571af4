#include "compare/plain_test.h"

#include <cmath>

#include "compare/noise_test.h"
#include "compare/pixel_errors.h"
#include "image/ties.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

constexpr float kStep = 1.001F / 255;

WorstRegion worst_region(const std::vector<float>& flip, uint32_t width, uint32_t height) {
    WorstRegion worst{{0, 0, min(kRegionSide, width), min(kRegionSide, height)}};
    for (uint32_t top = 0; top + worst.height <= height; ++top) {
        for (uint32_t left = 0; left + worst.width <= width; ++left) {
            double sum = 0;
            for (size_t y = top; y < top + worst.height; ++y) {
                for (size_t x = left; x < left + worst.width; ++x) sum += flip[y * width + x];
            }
            if (sum > worst.flip * worst.area()) worst = {{left, top, worst.width, worst.height}, sum / worst.area()};
        }
    }
    return worst;
}

/// No value differs by more than one step of 8 bits, and the steps cancel, as they do between two dithers.
bool is_dither(const Image& a, const Image& b) {
    if (a.precision != Precision::Integer || b.precision != Precision::Integer) return false;
    const Tiling blocks{a.width, a.height, 16};
    const auto cancels = [](double steps, double pixels, double mean) {
        return std::abs(steps) <= mean * pixels + 2 * std::sqrt(pixels);
    };
    for (const char* name : {"R", "G", "B"}) {
        const std::vector<float> differences = difference(a, b, name);
        std::vector<double> steps(blocks.count());
        for (size_t i = 0; i < differences.size(); ++i) {
            if (std::abs(differences[i]) > kStep) return false;
            steps[blocks.block_of(i)] += differences[i] * 255;
        }
        double total = 0;
        for (size_t i = 0; i < steps.size(); ++i) {
            // Rounding moves an even area by up to half a step from its dithered self.
            if (!cancels(steps[i], blocks.region(i).area(), 0.5)) return false;
            total += steps[i];
        }
        if (!cancels(total, double(a.pixel_count()), 0.1)) return false;
    }
    return true;
}

/// As one sample a pixel, shared with three neighbours by some filter.
Image as_single_samples(const Image& image) {
    Image samples{image.width, image.height};
    for (const std::string name : {"R", "G", "B"}) {
        samples.add(name) = image.find(name)->values;
        samples.add("variance." + name);
    }
    std::ranges::fill(samples.add("samples"), 1.0F);
    mark_tied_pixels(samples, 4);
    return samples;
}

Image black_like(const Image& image, Precision precision) {
    Image black{.width = image.width, .height = image.height, .precision = precision};
    for (const char* name : {"R", "G", "B"}) black.add(name);
    return black;
}

void scale_to_unit_range(std::pair<Image, Image>& pictures) {
    double low = 0, high = 0;
    for (const Image* image : {&pictures.first, &pictures.second}) {
        for (const ImageChannel& channel : image->channels) {
            const auto [least, most] = std::ranges::minmax(channel.values);
            low = std::min<double>(low, least);
            high = std::max<double>(high, most);
        }
    }
    for (Image* image : {&pictures.first, &pictures.second}) {
        image->precision = Precision::Integer;
        for (ImageChannel& channel : image->channels) {
            for (float& value : channel.values)
                value = high > low ? srgb_to_linear(float((value - low) / (high - low))) : 0;
        }
    }
}

}  // namespace

PlainResult judge_plain(const Image& a, const Image& b, const Metrics& metrics, const PlainSettings& settings) {
    PlainResult result{.metric = settings.metric.value_or(Metric::Flip), .region_threshold = settings.region_threshold};
    const MetricInfo metric = info(result.metric);
    result.value = metrics[result.metric];
    result.threshold = settings.threshold.value_or(metric.default_threshold);
    if (!settings.any()) result.region_threshold = kDefaultRegionThreshold;
    result.worst = worst_region(metrics.flip_map, a.width, a.height);
    result.differ = metric.higher_is_better ? result.value < result.threshold : result.value > result.threshold;
    result.differ |= result.region_threshold && result.worst.flip > *result.region_threshold;
    result.only_dither = result.differ && !settings.any() && is_dither(a, b);
    result.differ &= !result.only_dither;
    return result;
}

bool seems_noise(const Image& a, const Image& b) {
    constexpr size_t kBeyondFilters = 3;
    const ColorView first(a), second(b);
    std::vector<float> shown(a.pixel_count());
    for (size_t i = 0; i < shown.size(); ++i) {
        shown[i] = linear_to_srgb(saturate(luminance(second[i]))) - linear_to_srgb(saturate(luminance(first[i])));
    }
    double squares = 0, across = 0, down = 0, differing = 0;
    for (size_t i = 0; i < shown.size(); ++i) {
        squares += sqr(shown[i]);
        differing += std::abs(shown[i]) > kStep / 2 ? 1 : 0;
        if (i % a.width >= kBeyondFilters) across += shown[i] * shown[i - kBeyondFilters];
        if (i / a.width >= kBeyondFilters) down += shown[i] * shown[i - kBeyondFilters * a.width];
    }
    const bool is_spread = differing >= std::max(0.03 * double(shown.size()), 30.0);
    return is_spread && std::max(across, down) < 0.1 * squares &&
           test_against_noise(as_single_samples(a), as_single_samples(b), {}).findings.empty();
}

std::vector<std::pair<Image, Image>> layer_pictures(const Image& a, const Image& b, const Layer& layer) {
    std::vector<std::pair<Image, Image>> pairs;
    const auto add = [&]() -> auto& {
        return pairs.emplace_back(black_like(a, Precision::Float), black_like(a, Precision::Float));
    };
    if (layer.kind == LayerKind::Matte) {
        auto& [first, second] = add();
        auto colors_a = matte_colors(a, layer), colors_b = matte_colors(b, layer);
        for (size_t c = 0; c < 3; ++c) {
            first.channels[c].values = std::move(colors_a[c]);
            second.channels[c].values = std::move(colors_b[c]);
        }
        return pairs;
    }
    for (size_t start = 0; start < layer.channels.size(); start += 3) {
        auto& pair = add();
        const size_t count = std::min<size_t>(layer.channels.size() - start, 3);
        for (size_t c = 0; c < 3; ++c) {
            const std::string& name = layer.channels[start + (2 - c) % count];  // By name, B comes first.
            pair.first.channels[c].values = a.find(name)->values;
            pair.second.channels[c].values = b.find(name)->values;
        }
        if (!layer.is_light() && layer.kind != LayerKind::Albedo) scale_to_unit_range(pair);
    }
    return pairs;
}

}  // namespace glint
