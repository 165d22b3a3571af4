#include "import/scene_file/json_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"

namespace glint::scene_file {
namespace {

std::string enclose(char open, const std::vector<std::string>& items, char close) {
    constexpr size_t kWidth = 100;
    std::string text = fmt::format("{}{}{}", open, fmt::join(items, ", "), close);
    if (text.size() <= kWidth && text.find('\n') == std::string::npos) return text;
    text = open;
    for (const char letter : fmt::format("\n{}", fmt::join(items, ",\n"))) {
        text += letter;
        if (letter == '\n') text += "  ";
    }
    return text + '\n' + close;
}

}  // namespace

std::string object_text(const Members& members) {
    std::vector<std::string> items;
    items.reserve(members.size());
    for (const auto& [key, value] : members) items.push_back(json_string(key) + ": " + value);
    return enclose('{', items, '}');
}

std::string list_text(const std::vector<std::string>& items) { return enclose('[', items, ']'); }

std::string compact_text(const JsonValue& json) {
    if (json.is_string()) return json_string(json.text());
    if (json.is_number()) return json.digits();
    if (json.kind() == JsonValue::Kind::Null) return "null";
    if (json.kind() == JsonValue::Kind::Boolean) return json.boolean() ? "true" : "false";
    std::vector<std::string> parts;
    for (const JsonValue& child : json.is_object() ? json.members() : json.items())
        parts.push_back((json.is_object() ? json_string(child.key()) + ": " : "") + compact_text(child));
    return fmt::format("{}{}{}", json.is_object() ? '{' : '[', fmt::join(parts, ", "), json.is_object() ? '}' : ']');
}

std::string number_text(float value) {
    constexpr float kHuge = 1e38F;  // JSON has no infinity.
    return fmt::format("{}", value == 0 ? 0 : clamp(value, -kHuge, kHuge));
}

std::string number_text(double value) { return fmt::format("{}", value == 0 ? 0 : std::clamp(value, -1e38, 1e38)); }

std::string vector_text(const Vec3d& value) {
    return list_text({number_text(value.x), number_text(value.y), number_text(value.z)});
}

std::string vector_text(Vec3 value) {
    return list_text({number_text(value.x), number_text(value.y), number_text(value.z)});
}

std::string color_text(Vec3 value) { return value == splat(value.x) ? number_text(value.x) : vector_text(value); }

}  // namespace glint::scene_file
