#include "base/short_paths.h"

#include "base/destination.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

/// Empty if it has been removed.
fs::path working_folder() {
    std::error_code is_gone;
    return fs::current_path(is_gone);
}

void replace_folder(std::string& text, const fs::path& folder, const std::string& replacement) {
    constexpr std::string_view kBeforeAPath = " \t\n\"'=(";
    const std::string start = folder / "";
    for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
        if (at == 0 || kBeforeAPath.find(text[at - 1]) != std::string_view::npos) {
            text.replace(at, start.size(), replacement);
        }
    }
}

}  // namespace

fs::path short_path(const fs::path& path) {
    fs::path result;
    for (const fs::path& part : path) {
        if (part != ".") result /= part;
    }
    const std::string working = result.is_absolute() ? working_folder() / "" : "";
    if (working.size() > 1 && result.native().starts_with(working)) result = result.native().substr(working.size());
    if (result.native().starts_with('-') && !path.native().starts_with('-')) return "." / result;  // Still a file.
    return result.empty() && !path.empty() ? "." : result;
}

fs::path relative_path(const fs::path& path) {
    fs::path shortened = short_path(path);
    const fs::path working = working_folder();
    if (shortened.is_relative() || working.empty() || is_stream(shortened)) return shortened;
    return shortened.lexically_relative(working);
}

std::string with_relative_paths(std::string text, std::span<const std::string> known) {
    std::string up;
    for (fs::path folder = working_folder(); folder.has_relative_path(); folder = folder.parent_path()) {
        replace_folder(text, folder, up);
        up += "../";
    }
    for (const std::string& path : known) {
        const size_t slash = path.find('/', 1);
        if (!path.starts_with('/') || slash == std::string::npos || is_stream(path)) continue;
        replace_folder(text, path.substr(0, slash), up + path.substr(1, slash));
    }
    return text;
}

}  // namespace glint
