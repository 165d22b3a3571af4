// JSON laid out as a person would: what is short stays on one line.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "scene/anchor.h"

namespace glint::scene_file {

/// Keys, and their values as JSON text.
using Members = std::vector<std::pair<std::string, std::string>>;

std::string object_text(const Members& members);
std::string list_text(const std::vector<std::string>& items);

/// On one line. Equal values give equal text, however they were spelt.
std::string compact_text(const JsonValue& json);

/// With the fewest digits that read back as the same number.
std::string number_text(float value);
std::string number_text(double value);
std::string vector_text(Vec3 value);
std::string vector_text(const Vec3d& value);
/// One number if all three are equal.
std::string color_text(Vec3 value);

inline void append(Members& members, const Members& more) { members.insert(members.end(), more.begin(), more.end()); }

}  // namespace glint::scene_file
