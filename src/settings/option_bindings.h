// What the table of options is written in: typed values, and the fields that hold them.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "settings/option_codecs.h"
#include "settings/option_values.h"

namespace glint::binding {

template <class T>
struct Codec {
    OptionType type;
    std::function<T(std::string_view)> parse;
    std::function<std::string(const T&)> format;
};

inline Codec<uint32_t> whole(std::string_view value_name, uint32_t low, uint32_t high) {
    return {{OptionKind::Whole, value_name, double(low), double(high)},
            [=](std::string_view text) { return parse_whole_number(text, low, high); },
            [](uint32_t value) { return std::to_string(value); }};
}

template <class T = float>
Codec<T> real(std::string_view value_name, double low = -kLargestNumber, double high = kLargestNumber) {
    return {{OptionKind::Real, value_name, low, high},
            [=](std::string_view text) { return T(parse_real_number(text, low, high)); },
            [](T value) { return fmt::format("{}", value); }};
}

template <class T = float>
Codec<T> positive(std::string_view value_name) {
    Codec<T> codec = real<T>(value_name, std::numeric_limits<float>::min());
    codec.parse = [](std::string_view text) { return T(parse_positive_number(text)); };
    return codec;
}

template <class T>
Codec<T> word(const std::vector<std::pair<std::string_view, T>>& choices) {
    std::vector<std::string_view> names(choices.size());
    std::ranges::transform(choices, names.begin(), &std::pair<std::string_view, T>::first);
    return {{.kind = OptionKind::Word, .value_name = "NAME", .words = names},
            [=](std::string_view text) { return choices[parse_choice(text, names)].second; },
            [=](T value) {
                const auto found = std::ranges::find(choices, value, &std::pair<std::string_view, T>::second);
                return std::string(found == choices.end() ? "" : found->first);
            }};
}

inline Codec<bool> flag() {
    Codec<bool> codec = word<bool>({{"false", false}, {"true", true}});
    codec.type = {OptionKind::Flag};
    return codec;
}

template <class T = std::string>
Codec<T> text(std::string_view value_name, OptionKind kind = OptionKind::Text) {
    return {{kind, value_name},
            [](std::string_view given) {
                if (given.empty() || given.find('\0') != std::string_view::npos) refuse_value("a name", given);
                return T(given);
            },
            [](const T& value) { return std::string(value); }};
}

inline Codec<std::filesystem::path> path(std::string_view value_name = "FILE") {
    return text<std::filesystem::path>(value_name, OptionKind::Path);
}

/// For a value that option_codecs.h reads and writes.
template <class T>
Codec<T> coded(OptionType type, T (*parse)(std::string_view)) {
    return {std::move(type), parse, [](const T& value) { return to_text(value); }};
}

template <class T>
Codec<T> parts(std::string_view value_name, T (*parse)(std::string_view), char separator = ',') {
    return coded({.kind = OptionKind::Parts, .value_name = value_name, .separator = separator}, parse);
}

template <class T>
OptionSpec held_in(T RenderOptions::* field, const OptionType& type) {
    return {.type = type, .unset = [=](RenderOptions& options) { options.*field = T{}; }};
}

template <class T>
OptionSpec one(std::optional<T> RenderOptions::* field, const Codec<T>& codec) {
    OptionSpec spec = held_in(field, codec.type);
    spec.set = [=](RenderOptions& options, std::string_view given) { options.*field = codec.parse(given); };
    spec.get = [=](const RenderOptions& options) {
        const std::optional<T>& value = options.*field;
        return value ? std::vector{codec.format(*value)} : std::vector<std::string>{};
    };
    return spec;
}

/// A flag for which false is the same as absent.
inline OptionSpec one(bool RenderOptions::* field) {
    OptionSpec spec = held_in(field, flag().type);
    spec.set = [=](RenderOptions& options, std::string_view given) { options.*field = flag().parse(given); };
    spec.get = [=](const RenderOptions& options) { return std::vector<std::string>(options.*field ? 1 : 0, "true"); };
    return spec;
}

template <class T>
OptionSpec many(std::vector<T> RenderOptions::* field, const Codec<T>& codec) {
    OptionSpec spec = held_in(field, codec.type);
    spec.type.repeats = true;
    spec.set = [=](RenderOptions& options, std::string_view given) { (options.*field).push_back(codec.parse(given)); };
    spec.get = [=](const RenderOptions& options) {
        std::vector<std::string> texts((options.*field).size());
        std::ranges::transform(options.*field, texts.begin(), codec.format);
        return texts;
    };
    return spec;
}

/// An option that overrides one of a scene's settings, which the chain of members leads to.
template <class T, class... Members>
OptionSpec stored(std::optional<T> RenderOptions::* field, const Codec<T>& codec, Members... members) {
    OptionSpec spec = one(field, codec);
    spec.apply = [=](RenderSettings& settings, const RenderOptions& options) {
        if (const std::optional<T>& value = options.*field) (settings.*....*members) = *value;
    };
    spec.capture = [=](RenderOptions& options, const RenderSettings& settings) {
        options.*field = (settings.*....*members);
    };
    return spec;
}

}  // namespace glint::binding
