// Intel Open Image Denoise, opened at run time.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "kernels/film/film.h"

namespace glint {

/// Why the denoiser cannot be used and how to get it; empty if it can.
std::string denoiser_problem();

struct DenoiserOptions {
    bool fast = false;      ///< For a window, at some cost in quality.
    bool cpu_only = false;  ///< Otherwise the library takes a GPU if it was built for one.
    unsigned threads = 0;   ///< 0 for all cores.
};

/// Used by one thread at a time. Failures, a missing library among them, are DeviceErrors.
class Denoiser {
public:
    explicit Denoiser(const DenoiserOptions& options = {});
    ~Denoiser();

    /// Replaces each pixel's colour. The albedo and normal of a film with guides keep textures and edges sharp.
    /// A second image of the same size needs no setting up.
    void denoise(std::span<PreviewPixel> pixels, uint32_t width, uint32_t height);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace glint
