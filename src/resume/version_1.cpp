// The tables here describe files that exist. They do not follow the program's enumerations or the film's channels.
#include "resume/version_1.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "resume/identity.h"
#include "settings/option_values.h"

namespace glint::version_1 {
namespace {

using Names = std::initializer_list<std::string_view>;

/// The identity's line of layers has a number for each of these: its offset in a pixel's row, or -1.
constexpr std::array<std::string_view, 5> kLayers{"variance", "guides", "lighting", "catcher", "mattes"};

struct Column {
    std::string_view layer;  ///< Empty for what every film held.
    std::string_view channel;
    size_t width;
};

/// In the order of a pixel's row.
constexpr Column kColumns[] = {{"", "radiance", 3},
                               {"", "alpha", 1},
                               {"", "samples", 1},
                               {"variance", "squares", 3},
                               {"guides", "albedo", 3},
                               {"guides", "normal", 3},
                               {"guides", "depth", 1},
                               {"lighting", "emission", 3},
                               {"lighting", "direct", 3},
                               {"catcher", "catcher", 3},
                               {"catcher", "background", 3},
                               {"mattes", "object-matte", 12},
                               {"mattes", "material-matte", 12}};

/// The identity follows, and then a row of doubles for each pixel.
struct Header {
    uint32_t identity_bytes, first_sample, sample_count;
};

std::set<std::string_view> held_layers(std::string_view offsets) {
    const std::vector<std::string_view> words = split_value(offsets, ' ');
    std::set<std::string_view> layers;
    for (size_t i = 0; i < std::min(words.size(), kLayers.size()); ++i) {
        if (words[i] != "-1") layers.insert(kLayers[i]);
    }
    return layers;
}

/// Replaces the first word, a position among `names`, by the name.
std::string named(std::string_view value, Names names) {
    const std::string_view word = value.substr(0, value.find(' '));
    const int64_t index = parse_integer(word).value_or(-1);
    const bool known = index >= 0 && index < std::ssize(names);
    return fmt::format("{}{}", known ? names.begin()[index] : word, value.substr(word.size()));
}

std::string migrate_value(std::string_view name, std::string_view value) {
    if (name == "scene") return fmt::format("{}{}", kApproximate, value);
    if (name == "camera") return fmt::format("{}{}", kApproximate, named(value, {"perspective", "orthographic"}));
    if (name == "sky") return named(value, {"none", "color", "map", "studio", "daylight"});
    if (name == "filter") return named(value, {"box", "tent", "gaussian", "blackman-harris"});
    if (name == kLayersLine) return fmt::format("{}", fmt::join(held_layers(value), " "));
    return name == "define" ? without_defined_folders(value) : std::string(value);
}

}  // namespace

std::string migrate_identity(std::string_view identity) {
    std::string lines;
    for (const auto& [name, value] : identity_lines(identity)) {
        lines += fmt::format("{}: {}\n", name, migrate_value(name, value));
    }
    return lines;
}

std::optional<Checkpoint> parse_checkpoint(std::string_view body) {
    Header header{};
    if (body.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, body.data(), sizeof header);
    body.remove_prefix(sizeof header);
    if (header.identity_bytes > body.size()) return std::nullopt;
    const std::string_view identity = body.substr(0, header.identity_bytes), rows = body.substr(header.identity_bytes);

    const std::set<std::string_view> layers = held_layers(identity_value(identity_lines(identity), kLayersLine));
    std::vector<Column> columns;
    size_t row_bytes = 0;
    for (const Column& column : kColumns) {
        if (!column.layer.empty() && !layers.contains(column.layer)) continue;
        columns.push_back(column);
        row_bytes += column.width * sizeof(double);
    }
    if (rows.size() % row_bytes != 0) return std::nullopt;

    Checkpoint checkpoint{migrate_identity(identity), {header.first_sample, header.sample_count}};
    const size_t pixels = rows.size() / row_bytes;
    size_t offset = 0;
    for (const Column& column : columns) {
        std::vector<double>& values = checkpoint.channels[std::string(column.channel)];
        values.resize(pixels * column.width);
        for (size_t i = 0; i < pixels; ++i) {
            std::memcpy(&values[i * column.width], &rows[i * row_bytes + offset], column.width * sizeof(double));
        }
        offset += column.width * sizeof(double);
    }
    return checkpoint;
}

}  // namespace glint::version_1
