#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "layers/film.h"
#include "resume/mends.h"
#include "settings/value_types.h"

namespace glint {

struct Checkpoint {
    std::string identity;  ///< See `render_identity`.
    SampleRange samples;
    MendNames mends;                                      ///< Those that every sample was rendered with.
    std::map<std::string, std::vector<double>> channels;  ///< By name: the values of each pixel in turn.
};

/// Replaces the file atomically.
void write_checkpoint(const std::filesystem::path& path, std::string_view identity, SampleRange samples,
                      const MendNames& mends, const Film& film);

/// Empty if there is no such file. Throws an InputError if it is no checkpoint, is damaged or is of a newer release.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& path);

/// The frame's film, with zeros in any channel that the checkpoint lacks. Empty if they differ in size.
std::optional<Film> restore_film(const Checkpoint& checkpoint, const FrameParams& frame);

}  // namespace glint
