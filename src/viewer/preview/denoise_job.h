#pragma once

#include <future>
#include <optional>
#include <vector>

#include "layers/denoiser.h"
#include "viewer/pixels.h"

namespace glint::viewer {

/// Runs Open Image Denoise on a copy of the film, beside the render thread, since on a CPU it takes seconds.
class DenoiseJob {
public:
    /// Forgets the colours, and those still being made.
    void reset();

    /// Whether `colors` are from fewer samples than these.
    bool is_behind(uint32_t samples) const { return done_samples_ < samples; }
    /// A film is denoised quickly each time its samples have grown fourfold, and at full quality at its last.
    bool is_due(uint32_t samples, bool last) const;
    void start(Size size, std::vector<PreviewPixel> pixels, uint32_t samples, bool last);
    bool running() const { return result_.valid(); }

    /// Waits at most this long, and returns whether there are new colours. Throws what the denoiser threw.
    bool collect(double seconds);
    std::span<const Vec4> colors() const { return colors_; }

private:
    std::optional<Denoiser> quick_, thorough_;
    std::vector<Vec4> colors_;
    uint32_t done_samples_ = 0;
    uint32_t started_samples_ = 0;  ///< 0 if the result is no longer wanted.
    std::future<std::vector<Vec4>> result_;
};

}  // namespace glint::viewer
