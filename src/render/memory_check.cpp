#include "render/memory_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/free_memory.h"
#include "image/encoding_bytes.h"
#include "layers/layers.h"

namespace glint {
namespace {

/// Measured with Open Image Denoise 2 on the CPU. It works in tiles above this many pixels.
constexpr uint64_t kDenoiserBytesPerPixel = 600, kDenoiserTile = uint64_t{2160} * 2160;
/// Instance, class, two normals and flow.
constexpr uint64_t kTruthChannels = 10;
/// Its stack and its paths in flight.
constexpr uint64_t kBytesPerThread = 6'000'000;

}  // namespace

uint64_t frame_memory(const FrameParams& frame, const RenderOptions& options, bool film_on_host) {
    const uint64_t pixels = frame.region.pixel_count();
    const uint64_t film = pixels * frame.film.stride * sizeof(double);
    const uint64_t surface_values = wants_surface_layers(options) ? surface_frame(frame, options).film.stride : 0;
    const uint64_t channels = frame.film.stride + surface_values + (wants_truth_layers(options) ? kTruthChannels : 0),
                   image = pixels * channels * sizeof(float);

    const uint64_t resuming = options.checkpoint ? 2 * film : 0;
    const uint64_t developing = film + image;
    const uint64_t adding_surfaces = image + 2 * pixels * surface_values * sizeof(double);
    const uint64_t denoiser =
        options.denoise ? pixels * sizeof(PreviewPixel) + std::min(pixels, kDenoiserTile) * kDenoiserBytesPerPixel : 0;
    const uint64_t denoising = options.denoise ? image + pixels * sizeof(PreviewPixel) : 0;
    const uint64_t writing = image + encoding_bytes("the image", frame.region.width, frame.region.height, channels);
    return (film_on_host ? film : 0) +
           std::max({resuming, developing, adding_surfaces, denoiser + std::max(denoising, writing)});
}

void check_memory(const FrameParams& frame, const RenderOptions& options, const Device& device) {
    constexpr uint64_t kWorthAsking = 16'000'000;
    const bool on_host = device.id().starts_with("cpu");
    uint64_t needed = frame_memory(frame, options, on_host);
    if (needed < kWorthAsking) return;
    needed += kBytesPerThread * (options.threads > 0U ? *options.threads : std::thread::hardware_concurrency());
    FreeMemory free = free_memory();
    if (on_host) free.bytes += device.stats().memory_bytes[size_t(MemoryCategory::Film)];  // The last frame's.
    if (needed <= free.bytes) return;
    throw DeviceError(fmt::format(
        "{}x{} pixels with these layers need {} of memory, and {} leaves {}: ask for fewer layers, or render it in "
        "pieces with --crop",
        frame.region.width, frame.region.height, bytes_text(needed), free.limit, bytes_text(free.bytes)));
}

}  // namespace glint
