// The verdict on two images, by whichever method suits them.
#pragma once

#include "compare/findings.h"
#include "compare/pixel_errors.h"
#include "compare/plain_test.h"
#include "compare/subject.h"

namespace glint {

/// Unless `exact`, `plain` or `pixels` is given, images with variance and stacks of renders are tested against their
/// noise, and others by FLIP.
struct CompareSettings {
    NoiseSettings noise;
    PlainSettings plain;
    PixelLimits pixels;
    bool exact = false;
    std::vector<std::string> channels;  ///< See `choose_channels`.
    /// Whether an image differs by lacking a layer that the other has. If not, that layer is only noted.
    bool a_needs_all_layers = true, b_needs_all_layers = true;

    bool names_method() const { return exact || plain.any() || pixels.any(); }
};

enum class Method { Noise, Seeds, Metric, Pixels, Exact };

struct Comparison {
    Method method = Method::Noise;
    bool differ = false;
    uint32_t width = 0, height = 0;
    Metrics metrics;
    PixelErrors errors;  ///< Of the picture, or under `Method::Pixels` and `Exact` of all chosen channels.

    NoiseSettings noise_settings;
    NoiseResult noise;
    size_t renders_a = 0, renders_b = 0;  ///< Method::Seeds.

    PlainResult plain;
    bool seems_noise = false;

    PixelLimits limits;
    uint64_t unequal_pixels = 0;  ///< Those that fail the limit, or under `Method::Exact` are unequal.

    std::vector<std::string> faults;  ///< Differences that need no statistics, such as a NaN or a missing channel.
    std::vector<std::string> notes;   ///< What was assumed or left out.
    std::vector<float> heat;          ///< Per pixel, from 0 to 1.

    bool is_statistical() const { return method == Method::Noise || method == Method::Seeds; }
    /// Frees what is kept for each pixel.
    void drop_maps();
};

/// `a` is the reference. An empty `subject` is guessed. Throws an InputError if the images cannot be compared.
Comparison compare(const Image& a, const Image& b, const CompareSettings& settings, const Subject& subject = {});

}  // namespace glint
