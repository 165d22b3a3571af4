#include "glint/value.h"

#include <fmt/format.h>

#include <cmath>

#include "api/arrays.h"
#include "api/messages.h"

namespace glint::api {

Value::Value(const std::string& text) : text_(json_string(text)) {}

Value::Value(const MeshArrays& mesh) {
    Diagnostics said;
    const Named<Mesh> held = hold(rewording_errors([&] { return make_mesh(mesh, said); }));
    text_ = json_string(held.reference);
    arrays_.push_back(held.contents);
    tell(said);
}

Value::Value(const Pixels& pixels, const std::string& name) {
    const Named<Bitmap> held = hold(make_bitmap(pixels, name));
    text_ = json_string(held.reference);
    arrays_.push_back(held.contents);
}

Value Value::from_json(std::string text) {
    Value value;
    value.text_ = std::move(text);
    return value;
}

/// JSON has no NaN. As a string it is refused by whatever reads it, with the name of its key.
std::string Value::number_text(double number) {
    return std::isfinite(number) ? fmt::format("{}", number) : fmt::format("\"{}\"", number);
}

void Value::append(const std::string& before, const Value& item) {
    const size_t end = text_.find_last_of("]}");
    if (end == std::string::npos || end == 0) throw InputError("keys must be an object in { }");
    const bool is_first = text_.find_first_not_of(" \t\r\n", text_.find_first_of("[{") + 1) == end;
    text_.insert(end, (is_first ? "" : ", ") + before + item.text_);
    arrays_.insert(arrays_.end(), item.arrays_.begin(), item.arrays_.end());
}

Keys::Keys(std::initializer_list<std::pair<std::string, Value>> members) : Value(Value::from_json("{}")) {
    for (const auto& [key, value] : members) add(key, value);
}

Keys Keys::from_json(std::string text) {
    Keys keys;
    static_cast<Value&>(keys) = Value::from_json(std::move(text));
    return keys;
}

Keys& Keys::add(const std::string& key, const Value& value) {
    append(json_string(key) + ": ", value);
    return *this;
}

}  // namespace glint::api
