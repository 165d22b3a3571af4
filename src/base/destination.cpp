#include "base/destination.h"

#include <fcntl.h>

#include <limits>

#include "base/text.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

/// Its entries look like links, but stand for open files.
bool is_descriptor_folder(const fs::path& folder) {
    return folder.native().starts_with("/proc/") && folder.filename() == "fd";
}

bool is_within_own_process(const fs::path& folder) {
    std::error_code no_proc;
    const fs::path own = "/proc" / fs::read_symlink("/proc/self", no_proc) / "";
    return !no_proc && folder.native().starts_with(own.native());
}

fs::path follow(fs::path at, const fs::path& rest, int& links_left) {
    for (auto part = rest.begin(); part != rest.end(); ++part) {
        if (part->empty() || *part == ".") continue;
        if (*part == "..") {
            at = at.parent_path();
            continue;
        }
        fs::path next = at / *part;
        std::error_code no_link;
        const fs::path target = fs::read_symlink(next, no_link);
        const bool is_descriptor = is_descriptor_folder(at) && std::next(part) == rest.end();
        at = no_link || is_descriptor || --links_left < 0 ? std::move(next) : follow(at, target, links_left);
    }
    return at;
}

/// Replacing the file that a shell sends our messages to would cut them off.
int standard_stream_of(const struct stat& file) {
    for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat status{};
        if (fstat(descriptor, &status) == 0 && same_file(status, file)) return descriptor;
    }
    return -1;
}

}  // namespace

fs::path real_path(const fs::path& path) {
    int links_left = kMostLinks;
    std::error_code folder_is_gone;
    return follow(path.is_absolute() ? fs::path() : fs::current_path(folder_is_gone), path, links_left);
}

Destination::Destination(const fs::path& name) : path(name == "-" ? name : real_path(name)) {
    struct stat status{};
    if (name == "-") {
        descriptor = STDOUT_FILENO;
    } else if (const fs::path folder = path.parent_path(); is_descriptor_folder(folder)) {
        kind = Kind::Special;
        const int64_t number = parse_integer(path.filename().native()).value_or(-1);
        if (is_within_own_process(folder) && number <= std::numeric_limits<int>::max()) descriptor = int(number);
    } else if (read_status(status) && !S_ISDIR(status.st_mode)) {
        if (S_ISREG(status.st_mode)) {
            descriptor = standard_stream_of(status);
        } else {
            kind = Kind::Special;
        }
    }
    if (descriptor >= 0) kind = Kind::Descriptor;
}

bool Destination::read_status(struct stat& status) const {
    return (descriptor >= 0 ? fstat(descriptor, &status) : stat(path.c_str(), &status)) == 0;
}

bool is_standard_output(const fs::path& name) {
    const Destination destination(name);
    if (destination.descriptor == STDOUT_FILENO) return true;
    struct stat status{};
    return destination.read_status(status) && !S_ISCHR(status.st_mode) && standard_stream_of(status) == STDOUT_FILENO;
}

Descriptor open_stream(const fs::path& name) {
    const Destination destination(name);
    Descriptor stream(destination.kind == Destination::Kind::Descriptor
                          ? fcntl(destination.descriptor, F_DUPFD_CLOEXEC, 0)
                          : open(destination.path.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
    if (!stream) fail_on_file(name, "write");
    return stream;
}

void check_stream(const fs::path& name) {
    const Destination destination(name);
    struct stat status{};
    if (!destination.read_status(status)) fail_on_file(name, "write");
    if (destination.kind == Destination::Kind::Descriptor) {
        // One that closes on exec was not handed to us, but opened by us for something else.
        const bool is_ours = (fcntl(destination.descriptor, F_GETFD) & FD_CLOEXEC) != 0;
        if (is_ours || (fcntl(destination.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
            fail_on_file(name, "write", EBADF);
        }
    } else if (S_ISSOCK(status.st_mode)) {
        fail_on_file(name, "write", ENXIO);
    } else if (access(destination.path.c_str(), W_OK) != 0) {
        fail_on_file(name, "write");
    }
}

}  // namespace glint
