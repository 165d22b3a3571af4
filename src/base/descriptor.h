#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <utility>

namespace glint {

/// Owns an open file, or nothing.
class Descriptor {
public:
    explicit Descriptor(int opened = -1) : value_(opened) {}
    Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Descriptor() {
        if (value_ >= 0) close(value_);
    }

    int get() const { return value_; }
    explicit operator bool() const { return value_ >= 0; }

    /// Whether this file is still what the path leads to.
    bool is_at(const std::filesystem::path& path) const;
    /// `name` stands for the file in the InputError.
    void write_all(std::string_view bytes, const std::filesystem::path& name) const;

private:
    int value_;
};

inline bool same_file(const struct stat& a, const struct stat& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Throws an InputError such as "a.png: cannot write: Permission denied".
[[noreturn]] void fail_on_file(const std::filesystem::path& path, std::string_view action, int code = errno);

}  // namespace glint
