#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace glint {

/// Bad usage, bad input or an output that cannot be written: exit status 2. The message names the file and place.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A model needs a file that lies outside the folders that it may read.
struct ConfinementError : InputError {
    ConfinementError(const std::string& message, std::string file) : InputError(message), refused(std::move(file)) {}
    std::string refused;
};

/// A device or system failure: exit status 3.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A CUDA error after which only a new process can use the GPU.
struct StickyDeviceError : DeviceError {
    using DeviceError::DeviceError;
};

}  // namespace glint
