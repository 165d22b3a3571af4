#include "device/opencl/program_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "base/files.h"
#include "base/replacement.h"

namespace glint::opencl {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestEntry = uint64_t{256} << 20;
constexpr std::chrono::days kKeptFor{60};
constexpr const char* kExtension = ".program";

/// A link is not, whatever it leads to.
bool is_private(const fs::path& path, mode_t type) {
    struct stat status{};
    return lstat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Whoever may rename a folder above could put their own in its place. A group that may is taken to be the user's own.
bool others_could_swap(const fs::path& folder) {
    for (fs::path above = folder; above.has_relative_path();) {
        above = above.parent_path();
        struct stat status{};
        if (stat(above.c_str(), &status) != 0 || ((status.st_mode & S_IWOTH) != 0 && (status.st_mode & S_ISVTX) == 0))
            return true;
    }
    return false;
}

std::string header(const ProgramCache::Key& key, std::string_view binary) {
    return fmt::format("glint OpenCL program 1\n{}\n{}\n{:08x}\n", key.name, key.identity, checksum(binary));
}

}  // namespace

uint32_t checksum(std::string_view bytes) {
    return uint32_t(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

fs::path ProgramCache::usual_folder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    if (cache != nullptr && cache[0] == '/') return fs::path(cache) / "glint/opencl";
    const char* home = std::getenv("HOME");
    return home != nullptr && home[0] == '/' ? fs::path(home) / ".cache/glint/opencl" : fs::path();
}

ProgramCache::ProgramCache(fs::path folder) : folder_(std::move(folder)) {
    if (folder_.empty()) {
        problem_ = "neither XDG_CACHE_HOME nor HOME is set";
        return;
    }
    std::error_code error;
    create_directories(folder_.parent_path(), error);
    mkdir(folder_.c_str(), S_IRWXU);
    if (const fs::path real = canonical(folder_, error); !error) folder_ = real;
    if (error || access(folder_.c_str(), R_OK | W_OK | X_OK) != 0) {
        problem_ = folder_.string() + " cannot be written";
    } else if (!is_private(folder_, S_IFDIR) || others_could_swap(folder_)) {
        problem_ = "another user could change " + folder_.string();
    }
}

fs::path ProgramCache::file_of(const Key& key) const {
    return folder_ / fmt::format("{}-{:08x}{}", key.name, checksum(key.identity), kExtension);
}

std::optional<std::string> ProgramCache::read(const Key& key) const {
    const fs::path file = file_of(key);
    if (!problem_.empty() || !is_private(file, S_IFREG)) return std::nullopt;
    try {
        const std::string entry = read_file(file, kLargestEntry);
        std::string binary = entry.substr(std::min(header(key, "").size(), entry.size()));
        if (!entry.starts_with(header(key, binary))) return std::nullopt;
        std::error_code ignored;
        last_write_time(file, fs::file_time_type::clock::now(), ignored);
        return binary;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void ProgramCache::write(const Key& key, std::string_view binary) const {
    if (!problem_.empty()) return;
    const fs::path file = file_of(key);
    std::error_code ignored;
    // A replacement would take over its owner and mode.
    if (!is_private(file, S_IFREG)) remove(file, ignored);
    Replacement(file, file).commit(header(key, binary).append(binary));
    permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
}

std::optional<FileLock> ProgramCache::try_lock(const Key& key) const {
    return FileLock::try_lock(file_of(key), FileLock::Method::LockFile);
}

void ProgramCache::prune() const {
    if (!problem_.empty()) return;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
        const auto touched = entry->last_write_time(error);
        if (!error && entry->path().extension() == kExtension && touched < fs::file_time_type::clock::now() - kKeptFor)
            remove(entry->path(), error);
    }
}

}  // namespace glint::opencl
