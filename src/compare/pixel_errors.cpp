#include "compare/pixel_errors.h"

#include <cmath>

#include "kernels/math/color.h"

namespace glint {
namespace {

/// Undoes the decoding of an integer format. A step of 8 bits is 257 steps of 16.
float as_encoded(float linear) { return std::round(linear_to_srgb(saturate(linear)) * 65535) / 65535; }

}  // namespace

std::vector<float> difference(const Image& a, const Image& b, const std::string& channel) {
    const ImageChannel *first = a.find(channel), *second = b.find(channel);
    const bool encoded = a.precision == Precision::Integer && b.precision == Precision::Integer && is_color(channel);
    std::vector<float> values(a.pixel_count());
    for (size_t i = 0; i < values.size(); ++i) {
        const float x = first ? first->values[i] : 1, y = second ? second->values[i] : 1;  // Only alpha can be absent.
        if (x == y || (std::isnan(x) && std::isnan(y))) continue;
        values[i] = encoded ? as_encoded(y) - as_encoded(x) : std::isnan(y - x) ? kInfinity : y - x;
    }
    return values;
}

PixelErrors pixel_errors(const Image& a, const Image& b, const std::vector<std::string>& channels) {
    PixelErrors errors{.map = std::vector<float>(a.pixel_count())};
    for (const std::string& channel : channels) {
        const std::vector<float> values = difference(a, b, channel);
        for (size_t i = 0; i < values.size(); ++i) {
            const float error = std::abs(values[i]);
            errors.map[i] = max(errors.map[i], error);
            if (error <= errors.largest) continue;
            errors.largest = error;
            errors.x = uint32_t(i % a.width);
            errors.y = uint32_t(i / a.width);
            errors.channel = channel;
        }
    }
    return errors;
}

Image difference_image(const Image& a, const Image& b, const ChosenChannels& chosen, float scale, DifferenceKind kind) {
    const bool for_display = kind == DifferenceKind::ForDisplay;
    Image image{a.width, a.height, a.left, a.top, a.full_width, a.full_height};
    std::vector<std::string> names = chosen.names();
    if (names.size() > 1 && !a.find("A") && !b.find("A")) std::erase(names, "A");
    for (const std::string& name : names) {
        std::vector<float>& values = image.add(name, true) = difference(a, b, name);
        for (float& value : values) {
            value = scale * (kind == DifferenceKind::Signed ? value : std::abs(value));
            if (for_display) value = srgb_to_linear(saturate(value));
        }
    }
    const size_t count = image.channels.size();
    const bool has_color = count > 0 && is_color(names[0]);
    for (size_t c = 0; c < 3; ++c) {
        const std::string name(1, "RGB"[c]);
        if (image.find(name)) continue;
        image.add(name, true);
        if (!has_color && (count == 1 || c < count))
            image.channels.back().values = image.channels[count == 1 ? 0 : c].values;
    }
    if (for_display) std::erase_if(image.channels, [](const ImageChannel& channel) { return !is_color(channel.name); });
    return image;
}

}  // namespace glint
