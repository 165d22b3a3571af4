#include "compare/channels.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <bit>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "compare/render_stack.h"
#include "kernels/sampling/hash.h"

namespace glint {
namespace {

/// In lower case.
std::string ending_of(const std::string& channel) { return lowercase(channel.substr(channel.rfind('.') + 1)); }

bool ends_in_color(const std::string& channel) {
    const std::string ending = ending_of(channel);
    return ending == "r" || ending == "g" || ending == "b";
}

/// The layer that holds a channel, without its channels. glint's own have the names that `--aov` takes.
Layer layer_of(const std::string& channel) {
    using enum LayerKind;
    static const std::map<std::string, LayerKind> own{{"emission", PartOfLight},
                                                      {"direct", PartOfLight},
                                                      {"indirect", PartOfLight},
                                                      {"albedo", Albedo},
                                                      {"normal", Normal},
                                                      {"position", Position},
                                                      {"depth", Measure},
                                                      {"distance", Measure},
                                                      {"uv", Measure},
                                                      {"object_id", Id},
                                                      {"material_id", Id},
                                                      {"instance", Id},
                                                      {"class", Id},
                                                      {"world_normal", Position},
                                                      {"camera_normal", Position},
                                                      {"flow", Measure}};
    const std::string name = channel == "Z" ? "depth" : channel.substr(0, channel.rfind('.'));
    if (const auto found = own.find(name); found != own.end()) return {name, found->second};
    const bool is_matte = fnmatch("*[Cc]rypto*[0-9][0-9].[RGBArgba]", channel.c_str(), 0) == 0;
    if (is_matte) return {name.substr(0, name.size() - 2), Matte};
    return {name, ends_in_color(channel) ? OtherColor : Other};
}

bool asks_for(const std::string& pattern, const std::string& channel) {
    const Layer layer = layer_of(channel);
    std::string with_underscores = pattern;
    std::ranges::replace(with_underscores, '-', '_');
    if (layer.name == pattern || layer.name == with_underscores || fnmatch(pattern.c_str(), layer.name.c_str(), 0) == 0)
        return true;
    if (layer.kind == LayerKind::Matte) return pattern == "cryptomatte";  // Its channels mean nothing apart.
    if (pattern == "alpha") return channel == "A";
    return channel == pattern || fnmatch(pattern.c_str(), channel.c_str(), 0) == 0;
}

std::set<std::string> names_in(const Image& image, bool with_statistics) {
    std::set<std::string> names{"A"};
    for (const ImageChannel& channel : image.channels) {
        if (with_statistics || !is_statistic(channel.name)) names.insert(channel.name);
    }
    return names;
}

[[noreturn]] void refuse(const std::string& pattern, const std::set<std::string>& channels) {
    constexpr size_t kMostShown = 30;
    std::set<std::string> layers;
    for (const std::string& channel : channels) {
        if (layers.size() < kMostShown) layers.insert(quote(layer_of(channel).name));
    }
    throw InputError(fmt::format("no channel or layer to compare is called {}; there are {}", quote(pattern),
                                 fmt::join(layers, ", ")));
}

std::vector<std::string> missing_from(const std::set<std::string>& present, const std::set<std::string>& all) {
    std::set<std::string> layers, missing;
    for (const std::string& channel : present) layers.insert(layer_of(channel).name);
    for (const std::string& channel : all) {
        if (present.contains(channel)) continue;
        const std::string layer = layer_of(channel).name;
        missing.insert(layers.contains(layer) ? channel : layer);
    }
    return {missing.begin(), missing.end()};
}

}  // namespace

bool is_statistic(std::string_view channel) {
    return channel == "samples" || channel.starts_with("variance.") || channel.starts_with("noisy.") ||
           channel.starts_with(kStackPrefix);
}

std::vector<std::string> ChosenChannels::names() const {
    std::vector<std::string> all = picture;
    for (const Layer& layer : layers) all.insert(all.end(), layer.channels.begin(), layer.channels.end());
    return all;
}

ChosenChannels choose_channels(const Image& a, const Image& b, const std::vector<std::string>& wanted,
                               bool with_statistics) {
    const std::set<std::string> in_a = names_in(a, with_statistics), in_b = names_in(b, with_statistics);
    std::set<std::string> all = in_a, asked;
    all.insert(in_b.begin(), in_b.end());
    for (const std::string& pattern : wanted) {
        const auto matches = [&](const std::string& channel) { return asks_for(pattern, channel); };
        if (std::ranges::none_of(all, matches)) refuse(pattern, all);
        std::ranges::copy_if(all, std::inserter(asked, asked.end()), matches);
    }
    if (wanted.empty()) asked = all;

    ChosenChannels chosen{.only_in_a = missing_from(in_b, asked), .only_in_b = missing_from(in_a, asked)};
    for (const char* name : {"R", "G", "B", "A"}) {
        if (asked.erase(name) > 0) chosen.picture.emplace_back(name);
    }
    std::map<std::pair<std::string, LayerKind>, std::vector<std::string>> layers;
    for (const std::string& channel : asked) {
        const Layer layer = layer_of(channel);
        if (in_a.contains(channel) && in_b.contains(channel)) layers[{layer.name, layer.kind}].push_back(channel);
    }
    for (auto& [key, channels] : layers) chosen.layers.push_back({key.first, key.second, std::move(channels)});
    return chosen;
}

std::array<std::vector<float>, 3> matte_colors(const Image& image, const Layer& layer) {
    std::array<std::vector<float>, 3> colors;
    colors.fill(std::vector<float>(image.pixel_count()));
    for (const std::string& name : layer.channels) {
        const size_t letter = std::string_view("RBrb").find(name.back());  // An ID, whose coverage is in G or A.
        if (letter == std::string_view::npos) continue;
        const ImageChannel *ids = image.find(name),
                           *coverage = image.find(name.substr(0, name.size() - 1) + "GAga"[letter]);
        for (size_t i = 0; i < image.pixel_count(); ++i) {
            const uint32_t bits = hash(std::bit_cast<uint32_t>(ids->values[i]));
            const float share = coverage ? coverage->values[i] : 1;
            for (size_t c = 0; c < 3; ++c) colors[c][i] += share * float(bits >> (10 * c) & 1023) / 1023;
        }
    }
    return colors;
}

std::string region_clash(const Image& a, const Image& b) {
    if (a.width != b.width || a.height != b.height) {
        return fmt::format("the sizes differ: {}x{} and {}x{}", a.width, a.height, b.width, b.height);
    }
    if (a.full_width > 0 && b.full_width > 0 &&
        std::tie(a.left, a.top, a.full_width, a.full_height) != std::tie(b.left, b.top, b.full_width, b.full_height)) {
        return fmt::format("the crops differ: at ({}, {}) of {}x{} and at ({}, {}) of {}x{}", a.left, a.top,
                           a.full_width, a.full_height, b.left, b.top, b.full_width, b.full_height);
    }
    return "";
}

std::string place(const Image& image, size_t pixel) {
    return fmt::format("({}, {})", pixel % image.width, pixel / image.width);
}

}  // namespace glint
