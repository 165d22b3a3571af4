// Paths for files that get passed on, which should not tell how the user's folders are named.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace glint {

/// Without any "." and, if it starts with the working folder, without that. It leads to the same file.
std::filesystem::path short_path(const std::filesystem::path& path);

/// As `short_path`, but it climbs out of the working folder if need be. Only a stream stays absolute.
std::filesystem::path relative_path(const std::filesystem::path& path);

/// The text, with the paths in it made relative if they share a folder with the working one or with any of `known`.
std::string with_relative_paths(std::string text, std::span<const std::string> known);

}  // namespace glint
