#include "compare/layer_noise.h"

namespace glint {
namespace {

using Side = NoisyChannel::Side;

/// A variance is no more than the mean square that the samples can have, less the square of their mean.
template <class Room>
Side with_variance(const Image& image, std::vector<float> means, const Room& room_in_squares) {
    const std::vector<float>& counts = image.find("samples")->values;
    std::vector<float> variances(means.size());
    for (size_t i = 0; i < means.size(); ++i) {
        const double room = std::max(room_in_squares(i, double(counts[i])), 0.0);
        variances[i] = float(std::min(room * counts[i] / max(counts[i] - 1, 1.0F), 1e38));
    }
    return {std::move(means), std::move(variances)};
}

/// What the rounding of a stored mean can take from that room, as a share of its square.
double slack(const Image& image) { return 4 * (rounding_error(image.precision) + 0x1p-22); }

/// No sample of a part exceeds that of the whole.
Side part_of_light(const Image& image, const std::string& name) {
    const std::string color = name.substr(name.size() - 1);
    const std::vector<float>&part = image.find(name)->values, &whole = image.find(color)->values;
    const std::vector<float>& variance = image.find("variance." + color)->values;
    return with_variance(image, part, [&](size_t i, double count) {
        return variance[i] * (count - 1) / count + (1 + slack(image)) * whole[i] * whole[i] - double(part[i]) * part[i];
    });
}

Side between_0_and_1(const Image& image, const std::vector<float>& means) {
    return with_variance(image, means, [&](size_t i, double) { return means[i] * (1 + slack(image) - means[i]); });
}

/// No sample is longer than 1.
Side normal(const Image& image, const std::string& name) {
    const std::array axes{image.find("normal.X"), image.find("normal.Y"), image.find("normal.Z")};
    return with_variance(image, image.find(name)->values, [&](size_t i, double) {
        double room = 1 + slack(image);
        for (const ImageChannel* axis : axes) room -= axis ? sqr(axis->values[i]) : 0;
        return room;
    });
}

}  // namespace

std::vector<NoisyChannel> noisy_channels(const Image& a, const Image& b, const Layer& layer) {
    std::vector<NoisyChannel> channels;
    if (layer.kind == LayerKind::Matte) {
        const auto first = matte_colors(a, layer), second = matte_colors(b, layer);
        for (size_t c = 0; c < 3; ++c)
            channels.push_back({layer.name, between_0_and_1(a, first[c]), between_0_and_1(b, second[c]), 1});
        return channels;
    }
    for (const std::string& name : layer.channels) {
        if (layer.kind == LayerKind::Albedo) {
            channels.push_back(
                {name, between_0_and_1(a, a.find(name)->values), between_0_and_1(b, b.find(name)->values)});
        } else if (layer.kind == LayerKind::Normal) {
            channels.push_back({name, normal(a, name), normal(b, name), 1});
        } else if (layer.kind == LayerKind::PartOfLight && is_color(name.substr(name.rfind('.') + 1))) {
            // Indirect light is what is left of the picture, with the picture's rounding.
            double level = 0;
            for (const float value : a.find(name.substr(name.size() - 1))->values) level += std::abs(value);
            channels.push_back(
                {name, part_of_light(a, name), part_of_light(b, name), 0.01 * level / double(a.pixel_count())});
        } else {
            return {};
        }
    }
    return channels;
}

}  // namespace glint
