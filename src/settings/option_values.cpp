#include "settings/option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace glint {
namespace {

std::optional<Vec3d> three_numbers(std::string_view text) {
    const auto parts = split_value(text, ',');
    if (parts.size() != 3) return std::nullopt;
    Vec3d result;
    for (int axis = 0; axis < 3; ++axis) result[axis] = parse_double(parts[axis]).value_or(NAN);
    return is_finite(to_float(result)) ? std::optional(result) : std::nullopt;
}

}  // namespace

void refuse_value(std::string_view expected, std::string_view text) {
    throw InputError(fmt::format("expected {}, not {}", expected, quote(text)));
}

std::vector<std::string_view> split_value(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        parts.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

uint32_t parse_whole_number(std::string_view text, uint32_t low, uint32_t high) {
    const auto value = parse_double(text);
    if (!value || !(*value >= low && *value <= high) || *value != std::floor(*value)) {
        refuse_value(fmt::format("a whole number from {} to {}", low, high), text);
    }
    return uint32_t(*value);
}

double parse_real_number(std::string_view text, double low, double high) {
    const auto value = parse_double(text);
    if (value && *value >= low && *value <= high) return *value;
    if (high < kLargestNumber) refuse_value(fmt::format("a number from {} to {}", low, high), text);
    refuse_value(low > -kLargestNumber ? fmt::format("a number, {} or more", low) : "a number", text);
}

double parse_positive_number(std::string_view text) {
    const auto value = parse_double(text);
    if (!value || !(*value <= kLargestNumber && float(*value) > 0)) refuse_value("a number above 0", text);
    return *value;
}

Vec3d parse_point(std::string_view text) {
    const auto value = three_numbers(text);
    if (!value) refuse_value("three numbers, as in 0,1.5,-2", text);
    return *value;
}

Vec3 parse_vector(std::string_view text) { return to_float(parse_point(text)); }

Vec3 parse_color(std::string_view text) {
    const double grey = parse_double(text).value_or(NAN);
    const Vec3 color = to_float(three_numbers(text).value_or(Vec3d{grey, grey, grey}));
    if (!is_finite(color) || min_component(color) < 0) refuse_value("R,G,B or one grey value, none below 0", text);
    return color;
}

size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) refuse_value(fmt::format("one of {}", fmt::join(names, ", ")), text);
    return found - names.begin();
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

std::string shell_line(std::span<const std::string> words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
    return line;
}

}  // namespace glint
