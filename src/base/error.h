#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "glint/error.h"

namespace glint {

/// A model needs a file that lies outside the folders that it may read.
struct ConfinementError : InputError {
    ConfinementError(const std::string& message, std::string file) : InputError(message), refused(std::move(file)) {}
    std::string refused;
};

/// An error after which only a new process can use the GPU.
struct StickyDeviceError : DeviceError {
    using DeviceError::DeviceError;
};

}  // namespace glint
