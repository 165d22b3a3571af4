// Where an output's name leads: to a file that is replaced, or to a stream that is added to.
#pragma once

#include "base/descriptor.h"

namespace glint {

/// Absolute, with every link followed, even one that leads to nothing yet.
std::filesystem::path real_path(const std::filesystem::path& path);

struct Destination {
    enum class Kind {
        File,        ///< A regular file, a folder or nothing yet.
        Special,     ///< A named pipe, a device, or another process's descriptor.
        Descriptor,  ///< One of ours: "-", /dev/stdout, /dev/fd/3, or the file that standard output or error goes to.
    };

    Kind kind = Kind::File;
    std::filesystem::path path;  ///< What the name's links lead to.
    int descriptor = -1;

    explicit Destination(const std::filesystem::path& name);

    bool is_stream() const { return kind != Kind::File; }
    /// As stat(2): false, with errno set, if nothing is there.
    bool read_status(struct stat& status) const;
};

inline bool is_stream(const std::filesystem::path& name) { return Destination(name).is_stream(); }

/// Whether what is written there goes where standard output does.
bool is_standard_output(const std::filesystem::path& name);

/// For adding to it. A named pipe waits for its reader.
Descriptor open_stream(const std::filesystem::path& name);

/// Fails as `open_stream` would, but neither waits nor makes a pipe's reader see an end.
void check_stream(const std::filesystem::path& name);

}  // namespace glint
