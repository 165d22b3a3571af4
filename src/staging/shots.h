// The pictures that a scene file and options ask for: one, or an animation's frames, a turntable or all cameras.
#pragma once

#include "layers/metering.h"
#include "scene/tree.h"
#include "settings/options.h"
#include "staging/import_cache.h"

namespace glint {

/// One picture, ready for a Renderer.
struct StagedShot {
    Scene scene;
    RenderOptions options;
};

class Shots {
public:
    /// Loads the scene once. Throws an InputError if it or the options are bad. `tone_mapped` says whether
    /// any output is, and so whether the picture may need metering.
    Shots(const std::filesystem::path& file, const RenderOptions& options, Diagnostics& diagnostics, ImportCache& cache,
          bool tone_mapped);
    /// For a scene that `prepare_scene` has given. Its `next`, if any, has been prepared likewise.
    Shots(Scene prepared, const std::filesystem::path& name, RenderOptions options, Diagnostics& diagnostics,
          ImportCache& cache, bool tone_mapped);

    size_t size() const { return frames_.size() * camera_count(); }
    /// Shots share meshes and textures, so a Renderer builds again only what moved.
    StagedShot operator[](size_t index) const;

    /// The shot's frame, or its step of the turntable.
    uint32_t frame(size_t index) const { return frames_[index / camera_count()]; }
    /// With `--all-cameras`: the shot's camera as part of a file's name, and unlike any other's.
    const std::string& camera_label(size_t index) const { return camera_labels_.at(index % camera_count()); }
    /// What all shots share, with its `files` and `lost_files`.
    const Scene& scene() const { return scene_; }

private:
    size_t camera_count() const { return std::max<size_t>(camera_labels_.size(), 1); }
    StagedShot at_frame(uint32_t frame, size_t camera) const;
    void stage_next(const std::filesystem::path& name, Diagnostics& diagnostics, ImportCache& cache);
    void list_shots(const std::filesystem::path& file);
    void fix_camera(Diagnostics& diagnostics);
    /// A turntable also turns the sky by that angle, or else only what it is of.
    Camera place_camera(Scene& scene, float angle) const;
    std::vector<Reading> take_readings(CompiledScene& compiled) const;

    RenderOptions options_;
    Scene scene_;
    std::shared_ptr<const Shots> next_;  ///< For flow, unless the sequence has a next frame of its own.
    std::vector<uint32_t> frames_{0};
    std::vector<Camera> cameras_;  ///< With `--all-cameras`, kept apart so that no shot copies them all.
    std::vector<std::string> camera_labels_;
    std::optional<Camera> fixed_camera_;  ///< Absent if it is chosen anew for each shot.
    Vec3 pivot_{};
    std::optional<NodeContents> turned_;  ///< By `--turntable-of`.
};

}  // namespace glint
