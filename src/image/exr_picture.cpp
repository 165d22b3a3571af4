#include "image/exr_picture.h"

#include <ImfChannelList.h>
#include <ImfStandardAttributes.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace glint::exr {
namespace {

struct Layer {
    std::string name;
    std::string part_name;
    std::map<std::string, Source> channels;  ///< By the end of their names, in lower case.

    bool has(const std::string& channel) const { return channels.contains(channel); }
    bool has_rgb() const { return has("r") && has("g") && has("b"); }
};

std::string channel_key(std::string_view ending) {
    const std::string key = lowercase(ending);
    return key == "red" || key == "green" || key == "blue" || key == "alpha" ? key.substr(0, 1) : key;
}

/// Whether `word`, in lower case, stands between the dots of `name`.
bool has_word(const std::string& name, const std::string& word) {
    return ("." + lowercase(name) + ".").find("." + word + ".") != std::string::npos;
}

/// What renderers and compositors call the finished picture.
bool names_the_picture(const std::string& name) {
    constexpr std::array kWords{"combined", "beauty", "rgba", "rgb", "color", "colour", "c", "image", "main"};
    return std::ranges::any_of(kWords, [&](const char* word) { return has_word(name, word); });
}

/// The layers of one part. Of a stereo pair, only those of the first view.
std::map<std::string, Layer> layers_of(const Imf::Header& header, int part) {
    std::map<std::string, Layer> layers;
    for (auto it = header.channels().begin(); it != header.channels().end(); ++it) {
        const std::string name = it.name();
        const size_t dot = name.rfind('.');
        const std::string layer_name = dot == std::string::npos ? "" : name.substr(0, dot);
        Layer& layer = layers.try_emplace(layer_name, layer_name, header.hasName() ? header.name() : "").first->second;
        layer.channels.try_emplace(channel_key(name.substr(dot + 1)), part, name, it.channel().type == Imf::HALF);
    }
    if (Imf::hasMultiView(header) && !Imf::multiView(header).empty()) {
        const std::vector<std::string>& views = Imf::multiView(header);
        std::erase_if(layers, [&](const auto& entry) {
            const size_t dot = entry.first.rfind('.');
            return std::find(views.begin() + 1, views.end(), entry.first.substr(dot + 1)) != views.end();
        });
    }
    return layers;
}

/// Channels that make no colour by themselves, such as an alpha in a part of its own, join the first layer of their
/// name.
std::vector<Layer> all_layers(std::span<const Imf::Header> headers) {
    std::vector<Layer> layers;
    std::map<std::string, size_t> first_of_name;
    for (size_t part = 0; part < headers.size(); ++part) {
        const Imf::Header& header = headers[part];
        if (header.hasView() && headers[0].hasView() && header.view() != headers[0].view()) continue;
        for (auto& [name, layer] : layers_of(header, int(part))) {
            const auto [first, is_first] = first_of_name.try_emplace(name, layers.size());
            if (is_first || layer.has_rgb()) {
                layers.push_back(std::move(layer));
            } else {
                layers[first->second].channels.merge(layer.channels);
            }
        }
    }
    return layers;
}

/// How well a layer may claim to be the picture, the best first. From `Composite` on, a tie is an error.
enum class Claim { NamedPart, BareColor, BareGrey, Composite, NamedLayer, Color, Grey, Remnant, None };

bool has_luminance(const Layer& layer) { return layer.has("y") && !layer.has("x"); }

std::vector<Source> colors_of(const Layer& layer) {
    const auto& channels = layer.channels;
    if (layer.has_rgb()) return {channels.at("r"), channels.at("g"), channels.at("b")};
    if (has_luminance(layer)) return {channels.at("y")};
    std::vector<Source> others;
    for (const auto& [key, source] : channels) {
        if (key != "a" || channels.size() == 1) others.push_back(source);
    }
    if (others.size() == 2 && layer.has("r") && layer.has("g")) return {channels.at("r"), channels.at("g")};
    return others.size() == 1 ? others : std::vector<Source>();
}

Claim claim_of(const Layer& layer) {
    if (!layer.has_rgb() && !has_luminance(layer)) return colors_of(layer).empty() ? Claim::None : Claim::Remnant;
    if (layer.name.empty() && !layer.has_rgb()) return Claim::BareGrey;
    if (layer.name.empty()) return names_the_picture(layer.part_name) ? Claim::NamedPart : Claim::BareColor;
    if (has_word(layer.name, "composite")) return Claim::Composite;
    if (names_the_picture(layer.name)) return Claim::NamedLayer;
    return layer.has_rgb() ? Claim::Color : Claim::Grey;
}

std::string listed(const std::vector<std::string>& names) {
    constexpr size_t kMostShown = 8;
    std::string text;
    for (size_t i = 0; i < std::min(names.size(), kMostShown); ++i) text += (i > 0 ? ", " : "") + quote(names[i]);
    return names.size() > kMostShown ? fmt::format("{} and {} more", text, names.size() - kMostShown) : text;
}

const Layer& best_layer(const std::vector<Layer>& layers) {
    const auto best = std::ranges::min_element(layers, {}, claim_of);
    const Claim claim = best == layers.end() ? Claim::None : claim_of(*best);
    std::vector<std::string> rivals, channels;
    for (const Layer& layer : layers) {
        if (claim_of(layer) == claim) rivals.push_back(layer.name);
        for (const auto& entry : layer.channels) channels.push_back(entry.second.name);
    }
    if (claim == Claim::None) {
        throw InputError("the EXR file has neither R, G and B channels nor a single grey one, but " +
                         (channels.empty() ? "none" : listed(channels)));
    }
    if (claim >= Claim::Composite && rivals.size() > 1) {
        throw InputError("it is unclear which of the layers " + listed(rivals) +
                         " is the picture; save that one by itself");
    }
    return *best;
}

/// Release 0.1.0 knew only the first part and capital letters, and took one of several layers by its place.
bool is_plain(const Picture& picture, const std::vector<Layer>& layers) {
    std::vector<Source> sources = picture.colors;
    if (picture.alpha) sources.push_back(*picture.alpha);
    if (layers.size() == 1 && layers[0].channels.size() == 1) return true;
    std::string letters;
    for (const Source& source : sources) {
        if (source.part > 0) return false;
        letters += source.name.substr(source.name.rfind('.') + 1);
    }
    const bool is_standard = letters == "RGB" || letters == "RGBA" || letters == "Y" || letters == "YA";
    if (picture.layer.empty()) return is_standard;
    const bool is_combined = picture.layer.ends_with("Combined") && !has_word(picture.layer, "composite");
    return is_standard && !picture.has_chroma && (layers.size() == 1 || is_combined);
}

Picture picture_of(const Layer& layer, const std::vector<Layer>& layers) {
    Picture picture{layer.name, colors_of(layer)};
    if (layer.has("a") && layer.channels.size() > 1) picture.alpha = layer.channels.at("a");
    picture.has_chroma = !layer.has_rgb() && has_luminance(layer) && layer.has("ry") && layer.has("by");
    // OpenEXR's own reader, which restores the colour, would leave other spellings black.
    if (picture.has_chroma &&
        !(picture.colors[0].name.ends_with('Y') && layer.channels.at("ry").name.ends_with("RY"))) {
        throw InputError("luminance and chroma channels must be called Y, RY and BY");
    }
    picture.is_plain = is_plain(picture, layers);
    return picture;
}

}  // namespace

Picture find_picture(std::span<const Imf::Header> headers) {
    const std::vector<Layer> layers = all_layers(headers);
    return picture_of(best_layer(layers), layers);
}

Picture any_picture(std::span<const Imf::Header> headers) {
    const std::vector<Layer> layers = all_layers(headers);
    if (layers.empty()) throw InputError("the EXR file has no channels");
    const Layer& best = *std::ranges::min_element(layers, {}, claim_of);
    if (claim_of(best) != Claim::None) return picture_of(best, layers);
    return {best.name, {best.channels.begin()->second}};
}

}  // namespace glint::exr
