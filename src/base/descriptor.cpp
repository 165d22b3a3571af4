#include "base/descriptor.h"

#include <fmt/core.h>
#include <poll.h>

#include <system_error>

#include "base/error.h"

namespace glint {

bool Descriptor::is_at(const std::filesystem::path& path) const {
    struct stat opened{}, named{};
    return fstat(value_, &opened) == 0 && stat(path.c_str(), &named) == 0 && same_file(opened, named);
}

void Descriptor::write_all(std::string_view bytes, const std::filesystem::path& name) const {
    while (!bytes.empty()) {
        const ssize_t written = write(value_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (errno == EAGAIN) {  // Whoever handed us a pipe may have made it non-blocking.
            pollfd watched{value_, POLLOUT, 0};
            poll(&watched, 1, -1);
        } else if (errno != EINTR) {
            fail_on_file(name, "write");
        }
    }
}

void fail_on_file(const std::filesystem::path& path, std::string_view action, int code) {
    throw InputError(fmt::format("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code)));
}

}  // namespace glint
