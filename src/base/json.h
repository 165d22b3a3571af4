// Strict reading of hand-written JSON: every complaint names the file, the line and the key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glint {

inline constexpr size_t kMaxJsonDepth = 64;
inline constexpr uint64_t kMaxJsonBytes = uint64_t{1} << 30;

/// A value that knows where it stands. Asking for what it is not throws an InputError.
class JsonValue {
public:
    enum class Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

    Kind kind() const { return kind_; }
    bool is_number() const { return kind_ == Kind::Number; }
    bool is_string() const { return kind_ == Kind::String; }
    bool is_array() const { return kind_ == Kind::Array; }
    bool is_object() const { return kind_ == Kind::Object; }

    bool boolean() const;
    double number(double low = -std::numeric_limits<float>::max(),
                  double high = std::numeric_limits<float>::max()) const;
    int64_t integer(int64_t low, int64_t high) const;
    /// The number as text, with every digit of one that is too long for a double.
    std::string digits() const;
    const std::string& text() const;
    /// The index of this string among `names`.
    size_t choice(std::span<const std::string_view> names) const;
    const std::vector<JsonValue>& items() const;

    /// Of an object, in the file's order. Each knows its `key`.
    const std::vector<JsonValue>& members() const;
    /// Null if the object has no such member.
    const JsonValue* find(std::string_view key) const;
    /// As `find`, but also null if the member is.
    const JsonValue* given(std::string_view key) const;
    const JsonValue& at(std::string_view key) const;
    /// Refuses any other key, and suggests the nearest.
    void allow_keys(std::span<const std::string_view> keys) const;
    void allow_keys(std::initializer_list<std::string_view> keys) const { allow_keys(std::span(keys)); }
    /// The object's "version", which it must have. Call this first: a newer file has keys that we do not know.
    int64_t version(int64_t newest) const;

    /// A member's own key; for an item, that of its array.
    const std::string& key() const { return key_; }
    /// Such as "jobs.json:12".
    std::string place() const;
    /// Throws "jobs.json:12: `message`".
    [[noreturn]] void fail(const std::string& message) const;
    /// Throws "jobs.json:12: "spp" must be `what`, not ...".
    [[noreturn]] void expected(const std::string& what) const;

private:
    friend class JsonBuilder;
    void require(Kind kind, const char* what) const;

    Kind kind_ = Kind::Null;
    bool is_item_ = false;
    uint32_t line_ = 0;
    double number_ = 0;
    std::string key_, text_;
    std::vector<JsonValue> children_;
    std::shared_ptr<const std::string> file_;
};

/// Takes UTF-8. Comments are allowed; a repeated key is not. `name` stands for the file in messages.
JsonValue parse_json(std::string_view text, const std::string& name);
/// In any encoding that `decode_text` knows.
JsonValue read_json(const std::filesystem::path& path);

/// The text as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace glint
