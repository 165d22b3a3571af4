#include "viewer_orbit.h"

#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <thread>

#include "edit/product.h"
#include "kernels/sampling/hash.h"
#include "render/devices.h"
#include "viewer/model/navigation.h"
#include "viewer/model/origin.h"
#include "viewer/preview/previewer.h"
#include "viewer/window/window.h"

namespace glint::viewer {
namespace {

/// What a window of 1280x800 leaves for the picture.
constexpr Size kPicture{700, 746};
/// Degrees from the scene's own view, at which the picture is judged.
constexpr std::array kStops{-15.0, 0.0, 15.0};
/// Of orbit before the first stop. It starts from a single small picture, so no converged one helps.
constexpr double kLeadSeconds = 0.6;
/// One pixel is judged in each square of this side, so that the converged picture takes seconds.
constexpr uint32_t kSquareSide = 5;
constexpr uint32_t kConvergedSamples = 512;
constexpr int kSettlingRounds = 2, kRounds = 4;

/// In 8-bit steps, for each judged pixel.
using Colors = std::vector<Vec3>;

struct Orbit {
    Request request;
    Viewpoint start;
    std::vector<uint32_t> judged;
    std::vector<Colors> converged;  ///< At each stop.

    Request at(double angle) const {
        Request turned = request;
        turned.camera.to_world = orbit(start, {radians(float(angle)), 0}).to_world();
        return turned;
    }
};

struct Tally {
    double seconds = 0, wall_seconds = 0, pictures = 0, divisors = 0, squared_errors = 0, stops = 0;

    double milliseconds() const { return 1000 * seconds / pictures; }
    double error() const { return std::sqrt(squared_errors / stops); }
};

/// As the viewer chooses it: the middle of the model, or within a room what the camera points at.
float pivot_distance(const CompiledScene& compiled, const Request& request) {
    const Bounds bounds = scene_bounds(only_objects(*request.scene, product_objects(*request.scene)));
    const Projector projector(request.camera, request.size());
    const Ray ray = projector.ray({0.5F, 0.5F});
    const Hit hit = pick(compiled, ray);
    const bool inside = length(request.camera.to_world.origin - bounds.center()) < bounds.radius();
    return projector.depth(inside && hit.found() ? ray.at(hit.t) : bounds.center());
}

std::vector<uint32_t> judged_pixels(Size size) {
    std::vector<uint32_t> pixels;
    for (uint32_t top = 0; top + kSquareSide <= size.height; top += kSquareSide) {
        for (uint32_t left = 0; left + kSquareSide <= size.width; left += kSquareSide) {
            const uint32_t place = hash(top, left) % (kSquareSide * kSquareSide);
            pixels.push_back((top + place / kSquareSide) * size.width + left + place % kSquareSide);
        }
    }
    return pixels;
}

Colors converged_colors(Device& device, const Request& request, std::span<const uint32_t> judged) {
    FrameParams frame = frame_params(request.camera, request.settings);
    frame.seed = hash(frame.seed);
    frame.film.add({FilmChannel::Catcher, FilmChannel::Background});
    // Both would cost as much as for the whole picture.
    frame.learning = Learning::Off;
    if (frame.light_paths == LightPaths::Auto) frame.light_paths = LightPaths::Off;
    device.begin_frame(frame);
    device.render({{0, kConvergedSamples}, judged});
    std::vector<PreviewPixel> film(request.size().area());
    device.resolve(film);
    Colors colors;
    for (const uint32_t pixel : judged) {
        const Vec4 color = film[pixel].color_alpha;
        colors.push_back(to_display(color.xyz() / max(color.w, 1e-9F), request.settings.display) * (255 * color.w));
    }
    return colors;
}

Orbit prepare(const std::filesystem::path& file, const RenderOptions& options, Device& device) {
    const Size size = options.size ? Size{options.size->width, options.size->height} : kPicture;
    Loaded loaded = load(file, options, size, [](std::string_view, float) {});
    Request request{.camera = loaded.camera, .settings = loaded.scene.settings};
    request.scene = std::make_shared<const Scene>(std::move(loaded.scene));
    request.settings.width = size.width;
    request.settings.height = size.height;
    request.display = {.display = request.settings.display, .denoiser = Denoising::Preview};

    CompiledScene compiled;
    compiled.update(*request.scene);
    device.upload(compiled);
    Orbit result{request, viewpoint_of(request.camera.to_world, pivot_distance(compiled, request)),
                 judged_pixels(size)};
    for (const double stop : kStops)
        result.converged.push_back(converged_colors(device, result.at(stop), result.judged));
    return result;
}

/// The picture stretched to this size as the window does it, bilinearly, and over black.
Vec3 on_screen(const Pixels& picture, Size size, uint32_t pixel) {
    const auto [width, height] = picture.size;
    const uint32_t row = pixel / size.width;
    const float x = max((float(pixel % size.width) + 0.5F) * float(width) / float(size.width) - 0.5F, 0.0F);
    const float y = max((float(row) + 0.5F) * float(height) / float(size.height) - 0.5F, 0.0F);
    Vec4 sum{};
    for (uint32_t corner = 0; corner < 4; ++corner) {
        const uint32_t column = uint32_t(x) + corner % 2;
        const uint32_t line = uint32_t(y) + corner / 2;
        const uint8_t* texel = &picture.rgba[4 * (size_t{min(line, height - 1)} * width + min(column, width - 1))];
        sum = sum + Vec4{float(texel[0]), float(texel[1]), float(texel[2]), float(texel[3])} *
                        ((1 - fabsf(x - float(column))) * (1 - fabsf(y - float(line))));
    }
    return sum.xyz() * (sum.w / 255);
}

double mean_squared_error(const Pixels& picture, const Orbit& orbit, size_t stop) {
    double sum = 0;
    for (size_t i = 0; i < orbit.judged.size(); ++i) {
        sum += double(
            length_squared(on_screen(picture, orbit.request.size(), orbit.judged[i]) - orbit.converged[stop][i]));
    }
    return sum / double(3 * orbit.judged.size());
}

/// On the CPU, the time that the work would take with the cores to itself, so that other programs change little.
std::function<double()> clock_for(const Device& device, const RenderOptions& options) {
    if (device.id() != "cpu") return now;
    const double threads = options.threads.value_or(std::thread::hardware_concurrency());
    return [threads] { return double(std::clock()) / CLOCKS_PER_SEC / threads; };
}

/// One of the two that are compared.
class Contender {
public:
    Contender(std::unique_ptr<Device> device, const RenderOptions& options, bool reprojects)
        : reprojects_(reprojects),
          clock_(clock_for(*device, options)),
          previewer_(std::move(device), pictures_, clock_) {}

    /// The camera turns by as much as the last picture took.
    void run(const Orbit& orbit, double degrees_per_second, Tally& tally) {
        double angle = kStops.front() - kLeadSeconds * degrees_per_second;
        show(orbit.at(angle), false);
        double step = degrees_per_second * frame_seconds;
        for (size_t stop = 0; stop < kStops.size();) {
            const bool stops = angle + 1.5 * step > kStops[stop];
            angle = stops ? kStops[stop] : angle + step;
            const double start = clock_();
            const double wall_start = now();
            show(orbit.at(angle), reprojects_);
            step = degrees_per_second * (clock_() - start);
            tally.seconds += clock_() - start;
            tally.wall_seconds += now() - wall_start;
            tally.divisors += pictures_.front().divisor;
            ++tally.pictures;
            if (!stops) continue;
            tally.squared_errors += mean_squared_error(pictures_.front().texture.read(), orbit, stop++);
            ++tally.stops;
        }
    }

    double frame_seconds = Request().frame_seconds;

private:
    void show(Request request, bool reproject) {
        // Going without for a moment drops the history.
        request.reproject = reproject;
        previewer_.set_request(request, 0);
        request.reproject = reprojects_;
        request.frame_seconds = frame_seconds;
        previewer_.set_request(request, 0);
        previewer_.step(false);
        pictures_.take();
    }

    bool reprojects_;
    std::function<double()> clock_;
    PictureExchange pictures_;
    Previewer previewer_;
};

void print(const std::string& name, const Tally& tally) {
    fmt::print("{:<34}{:>8.1f}{:>8.1f}{:>8.1f}{:>8.2f}\n", name, tally.milliseconds(),
               1000 * tally.wall_seconds / tally.pictures, tally.divisors / tally.pictures, tally.error());
}

void compare(const Orbit& orbit, double degrees_per_second, Contender& plain, Contender& reprojecting) {
    Tally without;
    Tally with;
    for (int round = -kSettlingRounds; round < kRounds; ++round) {
        if (round <= 0) without = with = {};
        plain.run(orbit, degrees_per_second, without);
        reprojecting.run(orbit, degrees_per_second, with);
        // Whole divisors leave part of the frame target unused, so it is the times taken that are made equal.
        reprojecting.frame_seconds *= without.milliseconds() / with.milliseconds();
    }
    print(fmt::format("{} degrees a second, plain", degrees_per_second), without);
    print(fmt::format("{} degrees a second, reprojected", degrees_per_second), with);
    fmt::print(
        "{:<34}{:>8.2f}{:>8.2f}{:>16.2f}\n", "reprojected over plain", with.milliseconds() / without.milliseconds(),
        with.wall_seconds / with.pictures / (without.wall_seconds / without.pictures), with.error() / without.error());
}

}  // namespace

void measure_orbit(const std::filesystem::path& file, const RenderOptions& options) {
    const Window window({});
    Diagnostics notes;
    const Orbit orbit = prepare(file, options, *open_device(options, notes));
    Contender plain(open_device(options, notes), options, false);
    Contender reprojecting(open_device(options, notes), options, true);
    fmt::print("\nOrbit at {}x{}: milliseconds a picture, and RMS error in 8-bit steps against {} samples\n",
               orbit.request.settings.width, orbit.request.settings.height, kConvergedSamples);
    fmt::print("{:<34}{:>8}{:>8}{:>8}{:>8}\n", "", "work", "wall", "divisor", "error");
    for (const double speed : {30.0, 90.0}) compare(orbit, speed, plain, reprojecting);
}

}  // namespace glint::viewer
