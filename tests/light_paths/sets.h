// Scenes for light paths, and a way to measure them.
#pragma once

#include "layers/film.h"
#include "path/staging.h"

namespace glint::test {

/// The square, facing along a normal.
inline Affine panel(Vec3 at, Vec3 normal, float half_side) {
    const Frame frame = frame_around(normalize(normal));
    return Affine{frame.x, frame.y, frame.z, at} * scaling(splat(half_side));
}

/// A floor, two walls and a camera that looks at where they meet.
inline Scene corner() {
    Scene scene;
    add(scene, square(), matte({0.7F, 0.6F, 0.5F}), panel({0, 0, 0}, {0, 1, 0}, 1));
    add(scene, square(), matte({0.4F, 0.6F, 0.7F}), panel({0, 1, -1}, {0, 0, 1}, 1));
    add(scene, square(), matte({0.7F, 0.3F, 0.3F}), panel({-1, 1, 0}, {1, 0, 0}, 1));
    scene.cameras.push_back({.to_world = look_at({0.7F, 1.3F, 2}, {-0.1F, 0.3F, -0.1F}), .fov_degrees = 42});
    scene.settings = {.width = 16, .height = 16, .max_bounces = 12, .filter = PixelFilter::Box};
    return scene;
}

/// Large and out of sight, so that camera paths find its caustics too.
inline Scene softly_lit(Scene scene) {
    Material glow = lamp({9, 8, 6});
    glow.emits_on_back = false;
    add(scene, square(), glow, panel({0.9F, 1.9F, 0}, {-0.5F, -1, 0}, 0.5F));
    return scene;
}

inline const Affine kSubject = placed({0, 0.46F, 0}, splat(0.45F));

inline Scene with_ball(const Material& material, Scene scene = softly_lit(corner())) {
    add(scene, Shape::Sphere, material, kSubject);
    return scene;
}

/// A caustic that no camera path finds.
inline Scene ball_under_a_point() {
    Scene scene = with_ball(glass(1.5F), corner());
    scene.lights.push_back({.position = {0.8F, 1.8F, 0.2F}, .intensity = 6});
    return scene;
}

class Studio {
public:
    explicit Studio(const Scene& scene, std::unique_ptr<Device> device = open_cpu_device({.threads = 1}))
        : frame(frame_params(scene.cameras.front(), scene.settings)), device_(std::move(device)) {
        compiled_.update(scene);
        device_->upload(compiled_);
    }

    Film film(SampleRange samples) {
        device_->begin_frame(frame);
        device_->render({samples});
        EXPECT_EQ(device_->stats().dropped_samples, 0U);
        return {frame, device_->read_film()};
    }

    Device& device() { return *device_; }

    FrameParams frame;

private:
    CompiledScene compiled_;
    std::unique_ptr<Device> device_;
};

inline Vec3 mean_of(const Film& film, FilmChannel channel = FilmChannel::Radiance) {
    Vec3 mean{};
    for (size_t i = 0; i < film.pixel_count(); ++i) {
        for (int c = 0; c < 3; ++c) mean[c] += float(film.mean(i, channel, c) / double(film.pixel_count()));
    }
    return mean;
}

}  // namespace glint::test
