// Finding scenes and images in folders.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace glint {

bool has_wildcard(std::string_view text);

/// Sorted. `*`, `?` and `[]` match within a name, as in a shell, and `**` any number of folders. Hidden files match
/// only a pattern that starts with a dot. Throws an InputError for more than `most`, or a folder that cannot be read.
std::vector<std::filesystem::path> matching_files(const std::filesystem::path& folder,
                                                  const std::filesystem::path& pattern, size_t most);

/// Whether the extension is that of a format that glint reads.
bool is_image_name(const std::filesystem::path& file);

/// Sorted paths from the folder. Hidden files are in neither list.
struct FolderContents {
    std::vector<std::filesystem::path> images, others;
};

/// Throws an InputError if it cannot be read. Links to folders are not followed, and are among the `others`.
FolderContents folder_contents(const std::filesystem::path& folder, bool with_subfolders);

/// A failure is left for the write to report.
void make_parent_folder(const std::filesystem::path& file);

}  // namespace glint
