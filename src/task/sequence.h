// One `glint render`, as the images that it makes: one, or the frames of an animation, a turntable or all cameras.
#pragma once

#include "base/stopwatch.h"
#include "render/renderer.h"
#include "staging/shots.h"
#include "task/image_output.h"
#include "task/scene_files.h"
#include "task/task.h"

namespace glint {

/// One image to render. Its outputs, checkpoint and statistics have names of their own.
struct Shot {
    Scene scene;
    RenderOptions options;
    std::vector<ImageOutput> outputs;
};

class Sequence {
public:
    /// Loads the scene once, and throws an InputError for all that can be known to fail before rendering.
    /// A process that will not write the outputs does not check them.
    Sequence(RenderTask task, Diagnostics& diagnostics, ImportCache& cache, bool check_outputs = true);
    /// For a scene that `prepare_scene` has given, whose images stay in memory. `task.scene` is only its name.
    Sequence(Scene prepared, RenderTask task, Diagnostics& diagnostics, ImportCache& cache);

    size_t size() const { return shots_.size(); }
    /// Shots share meshes and textures, so a Renderer builds again only what moved.
    Shot shot(size_t index) const;

    const RenderTask& task() const { return task_; }
    const std::vector<ShotLabel>& labels() const { return labels_; }
    bool has_lost_files() const { return !shots_.scene().lost_files.empty(); }
    const SceneFiles& files() const { return files_; }
    double load_seconds() const { return load_seconds_; }

private:
    void label_shots();
    void check_files() const;

    Stopwatch since_start_;
    RenderTask task_;
    std::vector<ImageOutput> outputs_;
    Shots shots_;
    SceneFiles files_;
    std::vector<ShotLabel> labels_;
    double load_seconds_ = 0;
};

}  // namespace glint
