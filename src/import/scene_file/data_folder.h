#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "import/scene_file/placement.h"

namespace glint::scene_file {

/// Names files as a scene file being saved must, and stores beside it what has no file yet. Stored files are named by
/// their contents, so saving never changes one that an earlier save relies on. References are JSON text.
class DataFolder {
public:
    /// With `keeps_missing`, a file that has gone since it was read is still named. Otherwise its contents are stored.
    DataFolder(const std::filesystem::path& scene_file, bool keeps_missing);

    std::string reference(const std::filesystem::path& file) const;
    std::string reference(const NamedFile& file) const;
    /// `file` is where the bitmap came from, or empty.
    std::string reference(const Bitmap& bitmap, const std::filesystem::path& file);
    std::string reference(const Mesh& mesh);

    /// Not to a model that reads the scene file, even by way of another.
    bool can_refer_to(const Placement& placement);
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    bool reads_target(const Placement& placement);
    bool can_refer_to(const std::filesystem::path& image) const;
    std::filesystem::path path_for(std::string_view contents, std::string_view extension) const;
    std::string store(std::string_view bytes, std::string_view extension);

    std::filesystem::path target_, base_, folder_;
    bool keeps_missing_;
    std::vector<std::filesystem::path> files_;
    std::map<const Scene*, bool> reads_target_;
    std::map<const void*, std::string> stored_;
};

}  // namespace glint::scene_file
