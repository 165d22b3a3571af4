// Brings checkpoints and parts of version 1 up to date as they are read.
#pragma once

#include "resume/checkpoint.h"

namespace glint::version_1 {

/// What is not understood stays as it is, and so matches no render.
std::string migrate_identity(std::string_view identity);

/// From the bytes between the version and the checksum. Empty if they are not a whole checkpoint.
std::optional<Checkpoint> parse_checkpoint(std::string_view body);

}  // namespace glint::version_1
