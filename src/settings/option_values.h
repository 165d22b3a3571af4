// Option values to and from text. A parser throws an InputError that says what it expected; its caller adds the name.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/anchor.h"

namespace glint {

inline constexpr double kLargestNumber = std::numeric_limits<float>::max();

[[noreturn]] void refuse_value(std::string_view expected, std::string_view text);

/// The pieces between separators, without the spaces around them.
std::vector<std::string_view> split_value(std::string_view text, char separator);

uint32_t parse_whole_number(std::string_view text, uint32_t low = 0, uint32_t high = kNone);
double parse_real_number(std::string_view text, double low = -kLargestNumber, double high = kLargestNumber);
double parse_positive_number(std::string_view text);
/// "X,Y,Z"
Vec3d parse_point(std::string_view text);
Vec3 parse_vector(std::string_view text);
/// "R,G,B", or one number for a grey.
Vec3 parse_color(std::string_view text);
/// The position of `text` among `names`.
size_t parse_choice(std::string_view text, std::span<const std::string_view> names);

/// Quoted, if need be, so that a POSIX shell reads it back as one word.
std::string shell_word(std::string_view text);
std::string shell_line(std::span<const std::string> words);

}  // namespace glint
