#pragma once

#include "cli/console.h"
#include "render/devices.h"

namespace glint {

inline ShowCompiling show_compiling() {
    return [bar = std::make_shared<ProgressBar>()](const CompileProgress& progress) {
        bar->update(progress.fraction, progress.seconds, progress.what);
    };
}

/// As `open_device`, but it prints the notes, and the progress of a driver's compiler.
inline std::unique_ptr<Device> open_device_aloud(const RenderOptions& options) {
    return printing_diagnostics([&](Diagnostics& said) { return open_device(options, said, show_compiling()); });
}

}  // namespace glint
