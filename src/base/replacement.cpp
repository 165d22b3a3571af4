#include "base/replacement.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/xattr.h>

#include <algorithm>
#include <string>

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAccessList = "system.posix_acl_access";

/// A writer locks its temporary file, so one that can be locked has lost its writer.
bool remove_if_abandoned(const fs::path& temporary) {
    const Descriptor file(open(temporary.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    return file && flock(file.get(), LOCK_EX | LOCK_NB) == 0 && file.is_at(temporary) && unlink(temporary.c_str()) == 0;
}

/// Access lists, labels and the user's tags, but not what vouches for the old contents.
bool outlasts_contents(std::string_view attribute) {
    return attribute.starts_with("system.") || attribute == "security.selinux" ||
           (attribute.starts_with("user.") && !attribute.starts_with("user.glint."));
}

void copy_extended_attributes(const fs::path& from, const Descriptor& to) {
    std::string names(XATTR_LIST_MAX, '\0'), value(XATTR_SIZE_MAX, '\0');
    names.resize(std::max<ssize_t>(listxattr(from.c_str(), names.data(), names.size()), 0));
    for (size_t at = 0; at < names.size(); at += std::string_view(&names[at]).size() + 1) {
        const char* name = &names[at];
        const ssize_t size = outlasts_contents(name) ? getxattr(from.c_str(), name, value.data(), value.size()) : -1;
        if (size >= 0) fsetxattr(to.get(), name, value.data(), size, 0);
    }
}

std::string link_to(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

}  // namespace

Replacement::Replacement(fs::path name, fs::path target, Naming naming)
    : name_(std::move(name)), target_(std::move(target)) {
    // By its name, so that a link which the kernel would not follow for us is refused.
    replaces_ = stat(name_.c_str(), &old_) == 0;
    if (!replaces_ && errno != ENOENT) fail_on_file(name_, "write");
    if (!name_.has_filename() || (replaces_ && S_ISDIR(old_.st_mode))) fail_on_file(name_, "write", EISDIR);
    if (replaces_ && access(target_.c_str(), W_OK) != 0) fail_on_file(name_, "write");

    if (naming == Naming::Late) {
        file_ = Descriptor(open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
        if (file_ && !file_.is_at(link_to(file_))) file_ = Descriptor();  // Without /proc it could never be named.
    }
    if (!file_) take_temporary_name();
}

Replacement::~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::commit(std::string_view bytes) {
    file_.write_all(bytes, name_);
    if (replaces_) copy_access();
    if (fsync(file_.get()) != 0) fail_on_file(name_, "write");
    if (temporary_.empty()) {
        // A link cannot take the place of a file, so an existing one is replaced by way of a second name.
        if (link_as(target_)) return;
        flock(file_.get(), LOCK_EX | LOCK_NB);
        take_temporary_name();
    }
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_on_file(name_, "write");
    temporary_.clear();
}

bool Replacement::link_as(const fs::path& path) const {
    return linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool Replacement::create_as(const fs::path& path) {
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces_ ? 0600 : 0666));
    if (!file) return false;
    // Until it is locked, another writer may take it for abandoned.
    const bool taken = flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && file.is_at(path)) file_ = std::move(file);
    errno = EEXIST;
    return bool(file_);
}

void Replacement::take_temporary_name() {
    const size_t hash = std::hash<std::string>()(target_.filename().native());
    for (unsigned serial = 0; temporary_.empty();) {
        fs::path path = target_.parent_path() / fmt::format(".glint-{:x}-{}.tmp", hash, serial);
        if (file_ ? link_as(path) : create_as(path)) {
            temporary_ = std::move(path);
        } else if (errno != EEXIST) {
            fail_on_file(name_, "write");
        } else if (!remove_if_abandoned(path)) {
            ++serial;
        }
    }
}

void Replacement::copy_access() const {
    constexpr auto kSameOwner = uid_t(-1);
    constexpr auto kSameGroup = gid_t(-1);
    const int file = file_.get();
    const bool keeps_group = fchown(file, kSameOwner, old_.st_gid) == 0;
    fremovexattr(file, kAccessList);  // The folder's default, which the old file may have shed.
    copy_extended_attributes(target_, file_);
    mode_t mode = old_.st_mode & 0777;
    // What the old group was allowed is not handed to ours.
    if (!keeps_group) mode &= ~mode_t{S_IRWXG} | (mode & S_IRWXO) << 3;
    fchmod(file, mode);
    [[maybe_unused]] const int only_root_may = fchown(file, old_.st_uid, kSameGroup);
}

}  // namespace glint
