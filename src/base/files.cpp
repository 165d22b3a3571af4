#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>

#include "base/destination.h"
#include "base/error.h"
#include "base/replacement.h"

namespace glint {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (!file || fstat(file.get(), &status) != 0) fail_on_file(path, "read");
    if (S_ISDIR(status.st_mode)) fail_on_file(path, "read", EISDIR);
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
        const ssize_t count = read(file.get(), bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail_on_file(path, "read");
        if (count > 0) filled += count;
    }
    bytes.resize(filled);
    return bytes;
}

void replace_file(const fs::path& path, std::string_view bytes) {
    const Destination destination(path);
    if (destination.is_stream()) {
        std::fflush(stdout);  // What was printed earlier comes first.
        open_stream(path).write_all(bytes, path);
    } else {
        Replacement(path, destination.path).commit(bytes);
    }
}

void check_writable(const fs::path& path) {
    const Destination destination(path);
    if (destination.is_stream()) return check_stream(path);
    const Replacement probe(path, destination.path);
}

std::string lowercase_extension(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    return extension;
}

}  // namespace glint
