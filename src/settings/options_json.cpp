#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "settings/options.h"

namespace glint {
namespace {

std::string scalar_text(const JsonValue& value) {
    if (value.is_string()) return value.text();
    if (value.is_number()) return value.digits();
    if (value.kind() != JsonValue::Kind::Boolean) value.expected("a string, a number, true or false");
    return value.boolean() ? "true" : "false";
}

/// What would follow the option on a command line, each time that it is given.
std::vector<std::string> value_texts(const OptionType& type, const JsonValue& value) {
    std::vector<std::string> texts;
    if (value.is_object() && type.kind == OptionKind::Pair) {
        for (const JsonValue& member : value.members()) texts.push_back(member.key() + "=" + scalar_text(member));
        return texts;
    }
    if (!value.is_array() || !(type.kind == OptionKind::Parts || type.repeats)) return {scalar_text(value)};
    for (const JsonValue& item : value.items()) texts.push_back(scalar_text(item));
    if (type.repeats) return texts;
    return {fmt::format("{}", fmt::join(texts, std::string(1, type.separator)))};
}

[[noreturn]] void refuse_key(const JsonValue& member, std::vector<std::string_view> known) {
    for (const OptionSpec& spec : option_table()) known.push_back(spec.name);
    member.fail(fmt::format("there is no option {}{}", quote(member.key()), suggestion(member.key(), known)));
}

}  // namespace

void set_options(RenderOptions& options, const JsonValue& object, const std::filesystem::path& folder,
                 const std::vector<std::string_view>& other_keys) {
    for (const JsonValue& member : object.members()) {
        if (std::ranges::count(other_keys, member.key()) > 0) continue;
        const OptionSpec* spec = find_option(member.key());
        if (spec == nullptr) refuse_key(member, other_keys);
        if (member.kind() == JsonValue::Kind::Null) {
            spec->unset(options);
            continue;
        }
        for (const std::string& text : value_texts(spec->type, member)) {
            try {
                spec->set(options,
                          spec->type.kind == OptionKind::Path && !text.empty() ? (folder / text).string() : text);
            } catch (const InputError& error) {
                member.fail(fmt::format("{}: {}", quote(member.key()), error.what()));
            }
        }
    }
}

}  // namespace glint
