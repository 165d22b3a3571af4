// From a loaded scene to a finished image.
#pragma once

#include "device/device.h"
#include "image/image.h"
#include "layers/denoiser.h"
#include "settings/options.h"

namespace glint {

struct RenderStats {
    std::string device, device_description;
    uint32_t width = 0, height = 0, seed = 0;
    uint32_t spp = 0;          ///< The most that a pixel has.
    uint32_t resumed_spp = 0;  ///< How many of them came from a checkpoint.
    double mean_spp = 0;       ///< Less than `spp` under adaptive sampling.
    uint64_t triangles = 0;
    DeviceStats counts;
    struct Seconds {
        double load = 0, build = 0, render = 0, denoise = 0, write = 0, total = 0;
    } seconds;  ///< The renderer fills in build, render and denoise.
    bool interrupted = false;

    uint64_t rays() const { return counts.closest_rays + counts.shadow_rays; }
};

struct RenderResult {
    Image image;  ///< With `--sample-range`, a part that `finish_part` has yet to finish.
    RenderStats stats;
    std::string checkpoint_error;  ///< Why the last checkpoint could not be written. The image is still good.
};

struct RenderProgress {
    uint32_t spp = 0;
    double fraction = 0;  ///< Of this run's work, by whichever limit is nearest.
    double seconds = 0;
};

struct RenderHooks {
    /// Called after each pass, a few times a second.
    std::function<void(const RenderProgress&)> progress;
    /// Asked after each pass. If true, the render ends with the samples so far.
    std::function<bool()> interrupted;
    /// Told of trouble that does not end the render.
    std::function<void(const std::string&)> warn;
    /// Told of what would make the picture better.
    std::function<void(const std::string&)> note;
};

/// Keeps its device and the compiled scene, so that the next render redoes only what differs.
class Renderer {
public:
    /// `started` is what has been compiled of the first scene already, if anything.
    explicit Renderer(std::unique_ptr<Device> device, std::shared_ptr<CompiledScene> started = nullptr);
    ~Renderer();

    /// Renders the active camera of a scene that `load_scene` made with the same options.
    RenderResult render(const Scene& scene, const RenderOptions& options, const RenderHooks& hooks = {});

    /// The first step of `render`, for those who drive the device themselves.
    void upload(const Scene& scene, const RenderOptions& options);
    Device& device() { return *device_; }

private:
    std::shared_ptr<CompiledScene> compiled_;  // Outlives the device, which refers to it.
    std::unique_ptr<Device> device_;
    std::unique_ptr<Denoiser> denoiser_;
};

/// The frame that `Renderer::render` begins. Throws an InputError if the crop does not lie in the image.
FrameParams frame_for(const Scene& scene, const RenderOptions& options);

/// How the options and the scene's settings want an image stored.
ImageEncoding image_encoding(const Scene& scene, const RenderOptions& options);

/// Empty unless a pilot has seen that a part of the light is missed.
std::string photon_advice(const LightPathStats& stats, std::string_view setting = "--photons");

/// What `--stats` writes.
std::string stats_json(const RenderStats& stats);

}  // namespace glint
