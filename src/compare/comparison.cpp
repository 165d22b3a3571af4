#include "compare/comparison.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compare/independence.h"
#include "compare/layer_noise.h"
#include "compare/layer_values.h"
#include "compare/render_stack.h"
#include "compare/seeds_test.h"
#include "compare/words.h"
#include "image/ties.h"

namespace glint {
namespace {

bool is_variance(const std::string& name) { return name == "samples" || name.starts_with("variance."); }

void check_variance(const Image& image, std::string_view which) {
    for (const ImageChannel& channel : image.channels) {
        if (!is_variance(channel.name)) continue;
        const float least = channel.name == "samples" ? 1 : 0;
        const auto bad = std::ranges::find_if(channel.values, [&](float v) { return !is_finite(v) || v < least; });
        if (bad == channel.values.end()) continue;
        throw InputError(fmt::format("the {} image's channel {} cannot be {}, as it is at {}", which,
                                     quote(channel.name), *bad, place(image, bad - channel.values.begin())));
    }
}

std::vector<float>& values_of(Image& image, std::string_view name) {
    return std::ranges::find(image.channels, name, &ImageChannel::name)->values;
}

/// The picture, its variance and these layers.
Image copy_of(const Image& image, const std::vector<std::string>& layer_channels = {}) {
    Image copy{.width = image.width, .height = image.height, .precision = image.precision};
    if (render_precision(image) == Precision::Integer) copy.precision = Precision::Integer;
    for (const ImageChannel& channel : image.channels) {
        const bool is_wanted = std::ranges::find(layer_channels, channel.name) != layer_channels.end();
        if (is_wanted || is_picture(channel.name) || is_variance(channel.name)) copy.channels.push_back(channel);
    }
    if (!copy.find("A")) std::ranges::fill(copy.add("A"), 1.0F);
    mark_tied_pixels(copy, tied_pixels(image));
    return copy;
}

/// The denoiser, which keeps its input as this layer, mixes neighbours and leaves the variance as it was.
bool is_denoised(const Image& image) { return image.find("noisy.R") != nullptr; }

Method choose_method(const Image& a, const Image& b, const CompareSettings& settings) {
    if (settings.exact) return Method::Exact;
    if (settings.pixels.any()) return Method::Pixels;
    if (settings.plain.any()) return Method::Metric;
    if (stacked_renders(a) > 0 && stacked_renders(b) > 0) return Method::Seeds;
    const auto knows_its_noise = [](const Image& image) { return has_variance(image) && !is_denoised(image); };
    return knows_its_noise(a) && knows_its_noise(b) ? Method::Noise : Method::Metric;
}

std::string why_noise_counts(const Image& a, const Image& b) {
    if (is_denoised(a) || is_denoised(b)) return "a denoised image cannot be tested against its noise";
    const char* lacking = has_variance(a)   ? "the second image has no"
                          : has_variance(b) ? "the first image has no"
                                            : "neither image has";
    return fmt::format("{} variance, so noise counts as a difference", lacking);
}

class Judge {
public:
    Judge(const Image& a, const Image& b, const CompareSettings& settings, const Subject& subject)
        : a_(a),
          b_(b),
          settings_(settings),
          subject_(subject),
          chosen_(choose_channels(a, b, settings.channels, /*with_statistics=*/settings.exact)),
          first_(copy_of(a)),
          second_(copy_of(b)),
          result_{.method = choose_method(a, b, settings), .width = a.width, .height = a.height} {
        result_.heat.resize(a.pixel_count());
    }

    Comparison judge() && {
        replace_unchosen_channels();
        const std::set<size_t> broken =
            clear_non_finite(first_, second_, {"R", "G", "B", "A"}, /*nan_may_match=*/false);
        result_.metrics = measure(first_, second_);
        const bool reads_all = result_.method == Method::Pixels || result_.method == Method::Exact;
        result_.errors =
            reads_all ? pixel_errors(a_, b_, chosen_.names()) : pixel_errors(first_, second_, chosen_.picture);
        report_missing_layers();
        switch (result_.method) {
            case Method::Noise: by_noise(); break;
            case Method::Seeds: by_seeds(); break;
            case Method::Metric: by_metric(); break;
            case Method::Pixels: by_pixels(); break;
            case Method::Exact: by_bits(); break;
        }
        if (result_.method != Method::Exact) report_non_finite(broken, "");
        result_.differ |= !result_.faults.empty();
        return std::move(result_);
    }

private:
    /// FLIP would see little in blue alone, so a colour that is chosen also stands in for those that are not.
    void replace_unchosen_channels() {
        const auto stand_in = std::ranges::find_if(chosen_.picture, is_color);
        const bool stands_in = stand_in != chosen_.picture.end() && result_.method != Method::Noise;
        for (const std::string name : {"R", "G", "B", "A"}) {
            if (std::ranges::find(chosen_.picture, name) != chosen_.picture.end()) continue;
            for (Image* image : {&first_, &second_}) {
                std::ranges::fill(values_of(*image, name), name == "A" ? 1.0F : 0.0F);
                if (stands_in && name != "A") values_of(*image, name) = values_of(*image, *stand_in);
                if (image->find("variance." + name)) std::ranges::fill(values_of(*image, "variance." + name), 0.0F);
            }
        }
    }

    /// Zeroes in both images what is not finite in either, and lists those pixels unless both hold the same.
    static std::set<size_t> clear_non_finite(Image& a, Image& b, const std::vector<std::string>& names,
                                             bool nan_may_match) {
        std::set<size_t> pixels;
        for (const std::string& name : names) {
            std::vector<float>&first = values_of(a, name), &second = values_of(b, name);
            for (size_t i = 0; i < first.size(); ++i) {
                if (is_finite(first[i]) && is_finite(second[i])) continue;
                if (first[i] != second[i] && !(nan_may_match && std::isnan(first[i]) && std::isnan(second[i])))
                    pixels.insert(i);
                first[i] = second[i] = 0;
            }
        }
        return pixels;
    }

    void report_non_finite(const std::set<size_t>& pixels, const std::string& of) {
        if (pixels.empty()) return;
        for (const size_t pixel : pixels) result_.heat[pixel] = 1;
        result_.faults.push_back(fmt::format("NaN or infinity in {} of the pixels{}, the first at {}", pixels.size(),
                                             of, place(a_, *pixels.begin())));
    }

    std::pair<Image, Image> finite_copies(const Layer& layer) {
        std::pair copies{copy_of(a_, layer.channels), copy_of(b_, layer.channels)};
        clear_non_finite(copies.first, copies.second, {"R", "G", "B"}, true);
        report_non_finite(clear_non_finite(copies.first, copies.second, layer.channels, true),
                          " of the layer " + quote(layer.name));
        return copies;
    }

    void report_missing_layers() {
        const auto report = [&](std::vector<std::string> names, std::string_view owner, bool counts) {
            if (names.empty()) return;
            for (std::string& name : names) name = quote(name);
            const std::string text = fmt::format("only the {} image has {}", owner, listed(names));
            (counts ? result_.faults : result_.notes).push_back(counts ? text : text + ", which was not compared");
        };
        const bool always = settings_.exact || !settings_.channels.empty();
        report(chosen_.only_in_a, "first", always || settings_.b_needs_all_layers);
        report(chosen_.only_in_b, "second", always || settings_.a_needs_all_layers);
    }

    void by_values(const Layer& layer) {
        const std::string fault = compare_values(a_, b_, layer, settings_.noise.tolerance, result_.heat);
        if (!fault.empty()) result_.faults.push_back(fault);
    }

    void raise_heat(const std::vector<float>& heat) {
        for (size_t i = 0; i < heat.size(); ++i) result_.heat[i] = max(result_.heat[i], heat[i]);
    }

    void take(NoiseResult noise) {
        result_.noise_settings = settings_.noise;
        result_.noise = std::move(noise);
        result_.differ = !result_.noise.findings.empty();
        // The threshold lands in the middle of the range, and noise stays near its dark end.
        std::vector<float> heat = result_.noise.evidence;
        for (float& value : heat) value = 1 - 1 / (1 + value);
        raise_heat(heat);
        if (!result_.differ) note_unjudged_light();
    }

    void note_unjudged_light() {
        const auto total = [](const Image& image) {
            double sum = 0;
            for (const char* name : {"R", "G", "B"})
                sum = std::accumulate(image.find(name)->values.begin(), image.find(name)->values.end(), sum);
            return sum;
        };
        constexpr double kTooMuchToIgnore = 0.1;
        const double a = total(first_), b = total(second_);
        if (std::abs(b - a) <= kTooMuchToIgnore * std::max(std::abs(a), std::abs(b))) return;
        result_.notes.push_back(
            fmt::format("one image has {:.0f}% less light than the other, but in too few bright paths to "
                        "tell that from chance; render both with more samples",
                        100 * std::abs(b - a) / std::max(std::abs(a), std::abs(b))));
    }

    void by_noise() {
        check_variance(a_, "first");
        check_variance(b_, "second");
        std::vector<NoisyChannel> channels;
        for (const Layer& layer : chosen_.layers) {
            const size_t before = channels.size();
            if (layer.kind <= LayerKind::Matte) {
                const auto [a, b] = finite_copies(layer);
                std::ranges::move(noisy_channels(a, b, layer), std::back_inserter(channels));
            }
            if (channels.size() == before) by_values(layer);
        }
        const Subject subject = subject_.pixels.empty() ? find_subject(a_, a_.find("variance.G")->values) : subject_;
        take(test_against_noise(first_, second_, settings_.noise, subject, channels));
    }

    void by_seeds() {
        result_.renders_a = stacked_renders(a_);
        result_.renders_b = stacked_renders(b_);
        for (const auto& [stack, which] : {std::pair{&a_, "first"}, {&b_, "second"}}) {
            const std::string doubt = doubt_of_independence(*stack);
            if (doubt.empty()) continue;
            result_.notes.push_back(
                fmt::format("on the {} side, {}; noise may then be taken for a change", which, doubt));
        }
        const Subject subject = subject_.pixels.empty() ? find_subject(a_, variance_between_renders(a_)) : subject_;
        take(test_seeds(a_, b_, chosen_, settings_.noise, subject));
    }

    void layer_by_metric(const Image& a, const Image& b, const Layer& layer) {
        for (const auto& [first, second] : layer_pictures(a, b, layer)) {
            const Metrics metrics = measure(first, second);
            const PlainResult plain = judge_plain(first, second, metrics, settings_.plain);
            if (!plain.differ) continue;
            result_.faults.push_back(fmt::format("the layer {} differs ({})", quote(layer.name), figures(plain)));
            return raise_heat(metrics.flip_map);
        }
    }

    void by_metric() {
        result_.plain = judge_plain(first_, second_, result_.metrics, settings_.plain);
        result_.differ = result_.plain.differ;
        raise_heat(result_.metrics.flip_map);
        result_.seems_noise = result_.differ && seems_noise(first_, second_);
        if (!settings_.plain.any()) result_.notes.push_back(why_noise_counts(a_, b_));
        if (is_transparent(first_) || is_transparent(second_))
            layer_by_metric(first_, second_, {"alpha", LayerKind::Other, {"A"}});
        for (const Layer& layer : chosen_.layers) {
            if (layer.is_ground_truth() || (layer.kind == LayerKind::Other && !settings_.plain.any())) {
                by_values(layer);
            } else {
                const auto [a, b] = finite_copies(layer);
                layer_by_metric(a, b, layer);
            }
        }
    }

    void by_pixels() {
        const PixelLimits& limits = result_.limits = settings_.pixels;
        const auto limit = float(limits.of_pixel());
        for (size_t i = 0; i < result_.heat.size(); ++i) {
            const float error = result_.errors.map[i];
            result_.unequal_pixels += error > limit ? 1 : 0;
            result_.heat[i] = error > 0 ? 1 / (1 + limit / error) : 0;
        }
        result_.differ =
            100 * double(result_.unequal_pixels) > limits.fail_percent.value_or(0) * double(a_.pixel_count()) ||
            (limits.hard_fail && result_.errors.largest > float(*limits.hard_fail));
    }

    void by_bits() {
        for (const std::string& name : chosen_.names()) {
            const ImageChannel *a = a_.find(name), *b = b_.find(name);
            if (!a != !b)
                result_.faults.push_back(fmt::format("only the {} image has {}", a ? "first" : "second", quote(name)));
            bool is_first = true;
            for (size_t i = 0; a && b && i < a_.pixel_count(); ++i) {
                if (std::bit_cast<uint32_t>(a->values[i]) == std::bit_cast<uint32_t>(b->values[i])) continue;
                result_.heat[i] = 1;
                if (!std::exchange(is_first, false)) continue;
                result_.faults.push_back(fmt::format("channel {} first differs at {}: {} and {}", quote(name),
                                                     place(a_, i), a->values[i], b->values[i]));
            }
        }
        result_.unequal_pixels = std::ranges::count(result_.heat, 1.0F);
    }

    const Image &a_, &b_;
    const CompareSettings& settings_;
    const Subject& subject_;
    ChosenChannels chosen_;
    Image first_, second_;  ///< The chosen channels of the pictures, with finite values.
    Comparison result_;
};

}  // namespace

void Comparison::drop_maps() {
    for (std::vector<float>* map : {&heat, &noise.evidence, &metrics.flip_map, &errors.map})
        std::vector<float>().swap(*map);
}

Comparison compare(const Image& a, const Image& b, const CompareSettings& settings, const Subject& subject) {
    if (const std::string clash = region_clash(a, b); !clash.empty()) throw InputError(clash);
    return Judge(a, b, settings, subject).judge();
}

}  // namespace glint
