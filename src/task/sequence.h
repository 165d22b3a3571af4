// One `glint render`, as the images that it makes: one, or the frames of an animation, a turntable or all cameras.
#pragma once

#include "base/stopwatch.h"
#include "render/renderer.h"
#include "staging/shots.h"

namespace glint {

struct RenderTask {
    std::filesystem::path scene, output;
    RenderOptions options;
};

/// One image to render. Its output, checkpoint and statistics have names of their own.
struct Shot {
    Scene scene;
    RenderOptions options;
    std::filesystem::path output;
};

class Sequence {
public:
    /// Loads the scene once, and throws an InputError for all that can be known to fail before rendering.
    /// A process that only helps another to render does not check the outputs.
    Sequence(RenderTask task, Diagnostics& diagnostics, ImportCache& cache, bool check_outputs = true);

    size_t size() const { return shots_.size(); }
    /// Shots share meshes and textures, so a Renderer builds again only what moved.
    Shot shot(size_t index) const;
    const std::vector<std::filesystem::path>& input_files() const { return shots_.scene().files; }
    double load_seconds() const { return load_seconds_; }

private:
    std::filesystem::path numbered(const std::filesystem::path& pattern, size_t index) const;
    void check_files(size_t index) const;

    Stopwatch since_start_;
    RenderTask task_;
    Shots shots_;
    double load_seconds_ = 0;
};

/// Writes a shot's image and statistics, with `stats.seconds.write` filled in and added to the total. Afterwards it
/// throws if the last checkpoint could not be written.
void write_shot(const Shot& shot, RenderResult& result);

}  // namespace glint
