#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/error.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int code = errno) {
    throw InputError(fmt::format("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code)));
}

struct Descriptor {
    explicit Descriptor(int opened) : value(opened) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (value >= 0) close(value);
    }
    int value;
};

/// A new file beside the target, so that renaming it is atomic. It is removed unless committed.
class Replacement {
public:
    explicit Replacement(const fs::path& path) : path_(path), target_(follow_links(path)) {
        struct stat existing{};
        const bool exists = stat(target_.c_str(), &existing) == 0;
        if (!exists && errno != ENOENT) fail(path_, "write");
        if (exists && !S_ISREG(existing.st_mode))
            throw InputError(path_.string() + ": cannot write: not a regular file");
        if (exists && access(target_.c_str(), W_OK) != 0) fail(path_, "write");

        static std::atomic<unsigned> serial = 0;
        do {
            temporary_ = target_.parent_path() / fmt::format(".glint-{}-{}.tmp", getpid(), serial++);
            file_.value = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        } while (file_.value < 0 && errno == EEXIST);
        if (file_.value < 0) fail(path_, "write");
        if (exists) fchmod(file_.value, existing.st_mode & 0777);
    }
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() {
        if (!committed_) unlink(temporary_.c_str());
    }

    void commit(std::string_view bytes) {
        while (!bytes.empty()) {
            const ssize_t written = write(file_.value, bytes.data(), bytes.size());
            if (written < 0 && errno != EINTR) fail(path_, "write");
            if (written > 0) bytes.remove_prefix(written);
        }
        if (fsync(file_.value) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) fail(path_, "write");
        committed_ = true;
    }

private:
    static fs::path follow_links(const fs::path& path) {
        std::error_code error;
        fs::path target = fs::weakly_canonical(path, error);
        return error ? path : target;
    }

    fs::path path_, target_, temporary_;
    Descriptor file_{-1};
    bool committed_ = false;
};

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (file.value < 0 || fstat(file.value, &status) != 0) fail(path, "read");
    if (S_ISDIR(status.st_mode)) fail(path, "read", EISDIR);
    if (!S_ISREG(status.st_mode)) throw InputError(path.string() + ": cannot read: not a regular file");
    if (std::uint64_t(status.st_size) > max_bytes) {
        throw InputError(fmt::format("{}: {} bytes is over the limit of {}", path.string(), status.st_size, max_bytes));
    }
    std::string bytes;
    try {
        bytes.resize(status.st_size);
    } catch (const std::bad_alloc&) {
        throw DeviceError(fmt::format("{}: out of memory: reading it needs {} bytes", path.string(), status.st_size));
    }
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t count = read(file.value, bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail(path, "read");
        if (count > 0) filled += count;
    }
    bytes.resize(filled);
    return bytes;
}

void replace_file(const fs::path& path, std::string_view bytes) { Replacement(path).commit(bytes); }

void check_writable(const fs::path& path) { const Replacement probe(path); }

std::string lowercase_extension(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    return extension;
}

}  // namespace glint
