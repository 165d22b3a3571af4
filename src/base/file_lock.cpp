#include "base/file_lock.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "base/destination.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

enum class Attempt { Held, Busy, Unsupported };

/// A network file system keeps a folder's locks to one machine.
bool is_local(const Descriptor& folder) {
    constexpr std::array<uint32_t, 6> kLocal{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                             F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
    struct statfs status{};
    return fstatfs(folder.get(), &status) == 0 && std::ranges::count(kLocal, uint32_t(status.f_type)) > 0;
}

/// FNV-1a, which every build agrees on.
off_t offset_for(std::string_view name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001b3;
    return off_t(hash >> 2);
}

/// The name stands for one byte of the folder. A folder can only be locked for reading, which shuts nobody out, so we
/// lock first and then ask whether anyone else has. Two that come at once both step back, for unequal times.
Attempt lock_in_folder(const Descriptor& folder, std::string_view name) {
    constexpr int kTries = 5;
    constexpr unsigned kLongestPauseMicroseconds = 5000;
    struct flock range{};
    const auto control = [&](int command, short type) {
        range = {.l_type = type, .l_whence = SEEK_SET, .l_start = offset_for(name), .l_len = 1};
        return fcntl(folder.get(), command, &range) == 0;
    };
    for (int i = 0; i < kTries; ++i) {
        if (!control(F_OFD_SETLK, F_RDLCK) || !control(F_OFD_GETLK, F_WRLCK)) return Attempt::Unsupported;
        if (range.l_type == F_UNLCK) return Attempt::Held;
        control(F_OFD_SETLK, F_UNLCK);
        std::this_thread::sleep_for(std::chrono::microseconds(std::random_device()() % kLongestPauseMicroseconds));
    }
    return Attempt::Busy;
}

}  // namespace

std::optional<FileLock> FileLock::try_lock(const fs::path& file, Method method) {
    const fs::path target = real_path(file);
    Descriptor folder(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (method == Method::Best && folder && is_local(folder)) {
        const Attempt attempt = lock_in_folder(folder, target.filename().native());
        if (attempt == Attempt::Held) return FileLock(std::move(folder), {});
        if (attempt == Attempt::Busy) return std::nullopt;
    }
    const fs::path lock_file = target.parent_path() / ("." + target.filename().native() + ".lock");
    while (true) {
        Descriptor held(open(lock_file.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666));
        if (!held) return FileLock(Descriptor(), {});
        if (flock(held.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
        if (held.is_at(lock_file)) return FileLock(std::move(held), lock_file);  // Or its last holder just removed it.
    }
}

FileLock::~FileLock() {
    if (held_ && !lock_file_.empty()) unlink(lock_file_.c_str());
}

}  // namespace glint
