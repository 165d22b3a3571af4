#include "settings/option_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "settings/options.h"

namespace glint {

std::string_view title(OptionGroup group) {
    return std::array{"Sampling",          "Camera", "Sky",          "Scene",    "Device", "Display",
                      "Adaptive sampling", "Output", "Long renders", "Sequences"}[size_t(group)];
}

std::string OptionSpec::stored_value(const RenderSettings& settings) const {
    RenderOptions options;
    capture(options, settings);
    return get(options).at(0);
}

std::string OptionSpec::help() const {
    std::string text(summary);
    if (type.kind == OptionKind::Word) {
        const std::span words(type.words);
        text += fmt::format(": {} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
    }
    if (type.repeats) text += "; may be repeated";
    if (is_stored() && type.kind != OptionKind::Flag)
        text += fmt::format(" (default: the scene's, or {})", stored_value({}));
    return text;
}

const OptionSpec* find_option(std::string_view name) {
    std::string dashed(name);
    std::ranges::replace(dashed, '_', '-');
    const auto table = option_table();
    const auto found = std::ranges::find(table, dashed, &OptionSpec::name);
    return found == table.end() ? nullptr : &*found;
}

}  // namespace glint
