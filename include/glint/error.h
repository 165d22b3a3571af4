#pragma once

#include <stdexcept>

#include "glint/export.h"

namespace glint {

/// Bad usage, bad input or an output that cannot be written: exit status 2. The message names the file and place.
struct GLINT_API InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A device or system failure: exit status 3.
struct GLINT_API DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace glint
