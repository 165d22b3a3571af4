#include <bit>

#include "regression/report/reports.h"

namespace glint {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

/// The length of the UTF-8 character that starts the text, or 0 if it is malformed, forbidden in XML 1.0
/// or one that a terminal obeys.
size_t legal_length(std::string_view text) {
    const auto lead = uint8_t(text[0]);
    if (lead < 0x80) return (lead >= 0x20 && lead != 0x7F) || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
    const size_t length = std::countl_one(lead);
    if (length < 2 || length > 4 || length > text.size()) return 0;
    uint32_t code = lead & (0x7F >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr uint32_t kLeastOfLength[] = {0, 0, 0xA0, 0x800, 0x10000};
    const bool forbidden = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < kLeastOfLength[length] || forbidden ? 0 : length;
}

}  // namespace

std::string escape_markup(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const size_t length = legal_length(text);
        if (length == 0) {
            escaped += kReplacement;
        } else if (std::string_view("&<>\"'\t\n\r").find(text[0]) != std::string_view::npos) {
            escaped += "&#" + std::to_string(int(text[0])) + ";";
        } else {
            escaped += text.substr(0, length);
        }
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return escaped;
}

std::string as_one_legal_line(std::string_view text) {
    std::string line;
    while (!text.empty()) {
        const size_t length = legal_length(text);
        line += length == 0 || text[0] == '\n' || text[0] == '\r' ? kReplacement : text.substr(0, length);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return line;
}

}  // namespace glint
