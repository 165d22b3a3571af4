#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/json.h"

namespace glint {

/// A JSON object as it is written, with its members in the order of adding.
class JsonText {
public:
    template <class T>
    JsonText& add(std::string_view key, const T& value) {
        members_.push_back(json_string(key) + ": " + encode(value));
        return *this;
    }

    std::string on_one_line() const { return "{" + join(members_, ", ") + "}"; }
    std::string on_many_lines() const { return "{\n  " + join(members_, ",\n  ") + "\n}\n"; }

private:
    static std::string join(const std::vector<std::string>& parts, std::string_view separator) {
        std::string text;
        for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
        return text;
    }

    static std::string encode(std::string_view text) { return json_string(text); }
    static std::string encode(const JsonText& object) { return object.on_one_line(); }
    static std::string encode(double number) { return fmt::format("{:.9g}", number); }
    static std::string encode(std::integral auto number) { return fmt::format("{}", number); }
    static std::string encode(std::vector<std::string> texts) {
        for (std::string& text : texts) text = json_string(text);
        return "[" + join(texts, ", ") + "]";
    }

    std::vector<std::string> members_;
};

}  // namespace glint
