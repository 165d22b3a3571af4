#include "viewer/panels/option_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "viewer/model/settings_edits.h"

namespace glint::viewer::ui {
namespace {

/// Takes and gives the value as on the command line. Gives nothing unless it has changed.
std::optional<std::string> control(const char* name, const OptionSpec& option, const std::string& value,
                                   const Span& span) {
    const OptionType& type = option.type;
    if (type.kind == OptionKind::Flag) {
        if (bool on = value == "true"; toggle(name, on)) return on ? "true" : "false";
    } else if (type.kind == OptionKind::Whole) {
        auto whole = uint32_t(parse_integer(value).value_or(0));
        if (number(name, whole, uint32_t(type.low), uint32_t(type.high))) return std::to_string(whole);
    } else if (type.kind == OptionKind::Real) {
        float real = parse_float(value).value_or(0);
        if (slider(name, real, option_range(option.name, span)))
            return fmt::format("{}", std::clamp(double(real), type.low, type.high));
    } else {
        const auto word = [&](uint32_t i) { return std::string(type.words[i]); };
        auto chosen = uint32_t(std::ranges::find(type.words, value) - type.words.begin());
        label(name);
        if (long_choice(name, value, uint32_t(type.words.size()), word, chosen)) return word(chosen);
    }
    return std::nullopt;
}

}  // namespace

Range option_range(std::string_view option, const Span& span) {
    const OptionType& type = option_named(option).type;
    return {span.low, span.high, float(type.low), float(type.high), span.format};
}

void option_tooltip(std::string_view option) { tooltip(fmt::format("{}\n--{}", option_named(option).summary, option)); }

bool option_slider(const char* name, std::string_view option, float& value, const Span& span) {
    const bool changed = slider(name, value, option_range(option, span));
    option_tooltip(option);
    return changed;
}

bool setting(const char* name, std::string_view option, RenderSettings& settings, const Span& span) {
    const OptionSpec& spec = option_named(option);
    const std::optional<std::string> edited = control(name, spec, spec.stored_value(settings), span);
    option_tooltip(option);
    if (edited) set_setting(settings, spec, *edited);
    return edited.has_value();
}

}  // namespace glint::viewer::ui
