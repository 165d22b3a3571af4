// Carries the comments of a hand-written scene file over to the text that saving writes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace glint::scene_file {

struct Comment {
    std::string text;
    /// Hashes of the path to the member or item that it describes, and of those around it, outermost first.
    std::vector<size_t> subject;
};

/// `json` has been parsed without error.
std::vector<Comment> find_comments(std::string_view json);

/// Puts each comment above the line of its subject, or of the nearest thing around it that is still there.
std::string with_comments(std::string_view json, const std::vector<Comment>& comments);

}  // namespace glint::scene_file
