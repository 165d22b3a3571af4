#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "import/bitmap_cache.h"
#include "import/file_finder.h"
#include "import/import.h"

namespace glint {

/// What every reader shares during one import. Only `diagnostics` may be used from several threads.
class ImportContext {
public:
    ImportContext(ImportOptions import_options, Diagnostics& collector)
        : options(std::move(import_options)), diagnostics(collector), finder_(collector) {}

    ImportOptions options;
    Diagnostics& diagnostics;
    /// The models that scene files place, by real path and options; null while one is being read.
    std::map<std::string, std::shared_ptr<const Scene>> placed_models;
    uint32_t placement_depth = 0;

    /// May throw, to abandon the import.
    void progress(std::string_view step, float fraction) const {
        if (options.progress) options.progress(step, fraction);
    }

    /// See FileFinder. `folder` is that of the file that holds the reference.
    std::optional<std::filesystem::path> find(std::string_view reference, const std::filesystem::path& folder,
                                              const std::string& place) {
        return finder_.find(reference, folder, place);
    }
    /// As `find`, but a missing file is an InputError.
    std::filesystem::path require(std::string_view reference, const std::filesystem::path& folder,
                                  const std::string& place);

    /// Both record the file, and refuse one that is empty, a web page, an archive or a Git LFS pointer.
    std::string read_bytes(const std::filesystem::path& path, uint64_t max_bytes = kMaxFileBytes);
    std::string read_text(const std::filesystem::path& path);  ///< As UTF-8, whatever its encoding.

    /// Decodes in parallel, shares repeats and records the files. To read one image at a time without losing the
    /// parallelism, load them all first: the second call costs nothing.
    std::vector<DecodedBitmap> load_bitmaps(std::span<const BitmapSource> sources);
    DecodedBitmap load_bitmap(const std::filesystem::path& file);

    /// Become `Scene::lost_files` and `Scene::mends`.
    std::vector<LostFile> lost_files;
    std::set<std::string> mends;

    /// Adds to what becomes `Scene::files`.
    void record(const std::filesystem::path& path);
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    FileFinder finder_;
    BitmapCache bitmaps_;
    std::vector<std::filesystem::path> files_;
    std::set<std::filesystem::path> recorded_;
};

}  // namespace glint
