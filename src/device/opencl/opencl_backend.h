// The OpenCL back end. The loader is opened when it is first needed, so a program without one still starts.
#pragma once

#include <functional>

#include "base/diagnostics.h"
#include "base/error.h"
#include "device/device.h"

namespace glint {

struct OpenClCard {
    int index = 0;  ///< Counted through all platforms.
    std::string name, driver_version;
    bool is_gpu = false;
    size_t memory_bytes = 0;
    std::string problem;  ///< Why it cannot be used; empty if it can.
};

struct OpenClPlatform {
    std::string name, version;
    std::vector<OpenClCard> cards;
    std::string problem;  ///< Why it has no devices.
};

struct OpenClReport {
    std::vector<OpenClPlatform> platforms;
    std::string problem;  ///< Why there is no usable device, in the user's terms; empty if there is one.

    std::vector<OpenClCard> cards() const {
        std::vector<OpenClCard> all;
        for (const OpenClPlatform& platform : platforms)
            all.insert(all.end(), platform.cards.begin(), platform.cards.end());
        return all;
    }
};

/// Never throws, and creates no context.
OpenClReport probe_opencl();

struct CompileProgress {
    std::string what;  ///< Such as "compiling kernels for opencl:0".
    double fraction = 0, seconds = 0;
};

/// Is called several times a second, on the thread that opens the device. It may throw to give up.
using ShowCompiling = std::function<void(const CompileProgress&)>;

/// Compiles the kernels that are not in the cache, which takes minutes the first time.
std::unique_ptr<Device> open_opencl_device(int index, Diagnostics& diagnostics, const ShowCompiling& show = {});

}  // namespace glint
