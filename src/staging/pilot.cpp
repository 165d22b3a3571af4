#include "staging/pilot.h"

#include "device/cpu/cpu_device.h"
#include "kernels/math/color.h"
#include "layers/film.h"

namespace glint {
namespace {

constexpr uint32_t kSide = 32, kSamples = 32, kBounces = 12;
/// What glows is meant to look light, whatever it reflects.
constexpr float kGlowReflectance = 0.8F;

FrameParams pilot_frame(const Camera& camera, const RenderSettings& settings) {
    FrameParams frame = frame_params(camera, {.width = settings.width,
                                              .height = settings.height,
                                              .max_bounces = kBounces,
                                              .filter = PixelFilter::Box,
                                              .learning = false,
                                              .transparent_background = true});
    frame.width = frame.height = kSide;  // The camera still spans the whole picture.
    frame.region = {0, 0, kSide, kSide};
    frame.film.add({FilmChannel::Albedo, FilmChannel::Normal, FilmChannel::Depth, FilmChannel::Emission});
    return frame;
}

std::vector<Reading> read_frame(Device& device, const FrameParams& frame) {
    device.begin_frame(frame);
    device.render({{0, kSamples}});
    const Film film{frame, device.read_film()};
    std::vector<Reading> readings;
    for (size_t i = 0; i < film.pixel_count(); ++i) {
        const auto coverage = frame.transparent_background ? float(film.mean(i, FilmChannel::Alpha, 0)) : 1;
        if (coverage <= 0) continue;
        const auto seen = [&](FilmChannel channel) {
            return luminance(scaled_sums(film.pixel(i) + frame.film.offset(channel), 1.0 / kSamples)) / coverage;
        };
        const float light = seen(FilmChannel::Radiance);
        const float glow = light > 0 ? saturate(seen(FilmChannel::Emission) / light) : 0;
        readings.push_back(
            {light, mix(saturate(seen(FilmChannel::Albedo)), kGlowReflectance, glow), coverage, glow > 0.5F});
    }
    return readings;
}

}  // namespace

std::vector<Reading> read_pilot(const Scene& scene, const Camera& camera, CompiledScene& compiled, unsigned threads) {
    const std::unique_ptr<Device> device = open_cpu_device({.threads = threads, .accelerator = Accelerator::Glint});
    compiled.update(scene);
    device->upload(compiled);
    FrameParams frame = pilot_frame(camera, scene.settings);
    std::vector<Reading> readings = read_frame(*device, frame);
    frame.transparent_background = false;
    return readings.empty() ? read_frame(*device, frame) : readings;
}

}  // namespace glint
