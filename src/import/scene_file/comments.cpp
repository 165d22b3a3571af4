#include "import/scene_file/comments.h"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>

namespace glint::scene_file {
namespace {

using Path = std::vector<size_t>;

/// A string, a comment, or else one character.
std::string_view first_token(std::string_view text) {
    if (text.starts_with("//")) return text.substr(0, text.find_first_of("\r\n"));
    if (text.starts_with("/*")) return text.substr(0, std::min(text.find("*/", 2), text.size()) + 2);
    if (text.front() != '"') return text.substr(0, 1);
    size_t end = 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return text.substr(0, end + 1);
}

/// Calls `visit(token, path)` for each token. The path is null unless a member or item starts there.
void scan(std::string_view json, const std::function<void(std::string_view, const Path*)>& visit) {
    struct Level {
        bool is_object;
        size_t count = 0;
    };
    std::vector<Level> levels;
    Path path;
    bool entry_is_next = false;
    while (!json.empty()) {
        const std::string_view token = first_token(json);
        json.remove_prefix(token.size());
        const bool closes = token == "}" || token == "]";
        const bool is_filler = token.find_first_of("/ \t\r\n") == 0;
        const bool starts_entry = entry_is_next && !closes && !is_filler;
        if (starts_entry) {
            Level& level = levels.back();
            const std::string step = level.is_object ? std::string(token) : std::to_string(level.count++);
            path.resize(levels.size() - 1);
            path.push_back(std::hash<std::string>{}(std::to_string(path.empty() ? 0 : path.back()) + "/" + step));
        }
        visit(token, starts_entry ? &path : nullptr);
        if (is_filler) continue;
        if (token == "{" || token == "[") levels.push_back({token == "{"});
        if (closes && !levels.empty()) levels.pop_back();
        entry_is_next = !levels.empty() && (token == "{" || token == "[" || token == ",");
    }
}

}  // namespace

std::vector<Comment> find_comments(std::string_view json) {
    std::vector<Comment> comments;
    if (json.find("//") == std::string_view::npos && json.find("/*") == std::string_view::npos) return comments;
    size_t settled = 0;  // The later ones describe whatever comes next.
    Path first_on_line;
    bool in_root = false;
    scan(json, [&](std::string_view token, const Path* path) {
        if (token == "\n") first_on_line.clear();
        if (token.front() == '/') {
            comments.push_back({std::string(token), first_on_line});
            if (!in_root || !first_on_line.empty()) settled = comments.size();
        }
        in_root |= token == "{";
        if (!path) return;
        if (first_on_line.empty()) first_on_line = *path;
        for (; settled < comments.size(); ++settled) comments[settled].subject = *path;
    });
    return comments;
}

std::string with_comments(std::string_view json, const std::vector<Comment>& comments) {
    if (comments.empty()) return std::string(json);
    std::unordered_map<size_t, size_t> line_of;
    size_t line = 0;
    scan(json, [&](std::string_view token, const Path* path) {
        if (token == "\n") line = size_t(token.data() - json.data()) + 1;
        if (path) line_of.emplace(path->back(), line);
    });
    std::map<size_t, std::string> above;
    for (const Comment& comment : comments) {
        size_t start = 0;
        for (const size_t hash : comment.subject) {
            if (const auto found = line_of.find(hash); found != line_of.end()) start = found->second;
        }
        above[start] += std::string(json.find_first_not_of(' ', start) - start, ' ') + comment.text + '\n';
    }
    std::string text;
    size_t copied = 0;
    for (const auto& [start, lines] : above) {
        text.append(json.substr(copied, start - copied)).append(lines);
        copied = start;
    }
    return text.append(json.substr(copied));
}

}  // namespace glint::scene_file
