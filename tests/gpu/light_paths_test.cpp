// Light paths on any back end for GPUs.
#include "gpu/fixtures.h"
#include "light_paths/sets.h"

namespace glint::test {
namespace {

using Gpu = NeedsGpu;

/// With every technique. The camera is in a medium, and shadow rays pass a sheet and a cut-out.
Scene with_everything() {
    Scene scene = softly_lit(ball_under_a_point());
    scene.materials[3].set(Param::DispersionScale, 1).interior = Medium{{}, splat(0.5F)};
    scene.materials[1] = Material().set(Param::CoatWeight, 1).set(Param::SubsurfaceWeight, 0.5F);
    Material sheet = glass(1.5F);
    sheet.thin_walled = true;
    add(scene, square(), sheet, panel({0.3F, 1.5F, 0}, {0, 1, 0}, 0.4F));
    add(scene, square(), matte(splat(0.5F)).set(Param::Opacity, 0.5F), panel({0.5F, 1.6F, 0}, {0, 1, 0}, 0.3F));
    add(scene, cube(), boundary({splat(0.1F), splat(0.1F)}), scaling(splat(3)));
    scene.lights.push_back({.kind = LightKind::Sun, .direction = {-0.6F, -1, -0.3F}});
    scene.settings.light_paths = LightPaths::On;
    scene.settings.photons = true;
    return scene;
}

/// The pilot decides, and leaves the plain kernels to weigh camera paths.
Scene with_a_glossy_floor() {
    Scene scene = corner();
    scene.materials[0].model = MaterialModel::Conductor;
    scene.materials[0].set(Param::SpecularRoughness, 0.1F);
    scene.lights = {{.position = {0.8F, 1.8F, 0.2F}}};
    return scene;
}

Film film_of(const Scene& scene, std::unique_ptr<Device> device, uint32_t samples = 3) {
    Studio studio(scene, std::move(device));
    studio.frame.film.add({FilmChannel::Squares, FilmChannel::Emission, FilmChannel::Direct});
    Film film = studio.film({0, samples});
    EXPECT_GT(studio.device().stats().light_paths.paths, 0U);
    return film;
}

TEST_F(Gpu, TracesTheCpusLightPathsOnEverySchedule) {
    for (const Scene& scene : {with_everything(), with_a_glossy_floor()}) {
        const Film film = film_of(scene, open_tuned("schedule=wavefront,paths=512,slots=1,tail=4"));
        EXPECT_TRUE(same_bits(film_of(scene, open_tuned("schedule=fused,steps=3")).sums, film.sums));
        const auto cpu = [] { return open_cpu_device({.accelerator = Accelerator::Glint}); };
        if (is_emulated()) {
            EXPECT_TRUE(same_bits(film.sums, film_of(scene, cpu()).sums));
        } else {
            const uint32_t samples = is_a_card() ? 4096 : 256;
            EXPECT_TRUE(close_to(mean_of(film_of(scene, open_tuned(""), samples)),
                                 mean_of(film_of(scene, cpu(), samples)), 0.02F));
        }
    }
}

}  // namespace
}  // namespace glint::test
