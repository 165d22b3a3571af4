// Whole-file input and output. Every failure is an InputError that names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace glint {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{16} << 30;

/// Reads a regular file, refusing one larger than `max_bytes` before allocating.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes = kMaxFileBytes);

/// Even after a crash or on a full disk, a file holds its old contents or all of the new. A stream is added to.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Fails now if `replace_file` could not create its file there. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Such as ".obj".
std::string lowercase_extension(const std::filesystem::path& path);

}  // namespace glint
