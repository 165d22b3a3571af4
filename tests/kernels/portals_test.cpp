#include "compile/lights/portal_finder.h"
#include "kernels/chi_square.h"
#include "kernels/lights/sky_light.h"
#include "kernels/sampling/sobol.h"
#include "path/staging.h"

namespace glint::test {
namespace {

constexpr Vec3 kNormals[] = {{0, 0, 0}, {0.6F, 0, 0.8F}};

/// As seen from the origin, the first two overlap, the third is very near, and the fourth faces away.
Portals four_portals() {
    const auto portal = [](Vec3 center, Vec3 outwards, Vec2 half_size, float radiance) {
        return Portal{center, frame_around(normalize(outwards)), half_size, radiance};
    };
    return {.list = {portal({1, 0, 2}, {0, 0, 1}, {1, 0.5F}, 1), portal({2, 1, 3}, {0.3F, 0, 1}, {1, 2}, 3),
                     portal({0.3F, -0.2F, 0}, {0, -1, 0}, {1, 1}, 0.5F), portal({-2, 0, 0}, {1, 0, 0}, {1, 1}, 9)},
            .room = {splat(-9), splat(9)},
            .count = 4};
}

Portals portals_of(const Scene& scene, const Camera& camera) {
    CompiledScene compiled;
    compiled.update(scene);
    const auto trace = [&](const SceneView&, std::span<const Ray> rays, Hit* hits) {
        for (const Ray& ray : rays) *hits++ = pick(compiled, ray);
    };
    return find_portals(compiled.host_view(), frame_params(camera, scene.settings).camera, trace);
}

Scene room_under(SkyKind sky) {
    Scene scene;
    scene.sky.kind = sky;
    add_room(scene, matte(splat(0.5F)), 1, 0.25F);
    return scene;
}

const Camera kFloorView{.to_world = look_at({0, 0, 0}, {0, -1, 0}, {0, 0, 1}), .fov_degrees = 2};

TEST(Portals, SamplesFollowTheDensity) {
    const Portals portals = four_portals();
    for (const Vec3 normal : kNormals) {
        const PortalSampler sampler(portals, {{}, normal});
        const auto direction = [&](Vec3 u) {
            const PortalSample sample = sampler.sample(portals, {u.x, u.y});
            const bool own = sampler.crossing(portals, sample.direction).index == sample.index;
            return own ? std::optional(sample.direction) : std::nullopt;
        };
        EXPECT_TRUE(
            follows_directions(direction, [&](Vec3 d) { return sampler.crossing(portals, d).pdf_solid_angle; }, 28));
    }
}

TEST(Portals, ResamplingKeepsAllOfTheLightThatItClaims) {
    for (const SkyKind kind : {SkyKind::Color, SkyKind::Studio}) {
        CompiledScene compiled;
        compiled.update(room_under(kind));
        SceneView view = compiled.host_view();
        view.lights.portals = four_portals();
        view.lights.sky.peaked = kind == SkyKind::Studio;
        const Receiver receiver{{}, kNormals[1]};
        const auto cosine = [&](Vec3 d) { return max(dot(receiver.normal, d), 0.0F); };
        constexpr uint32_t kCount = 1 << 19;
        double sampled = 0;
        for (uint32_t i = 0; i < kCount; ++i) {
            const Vec4 u = sobol_4d(*view.tables, i, 3);
            const LightSample sample = sample_sky_light(OnePath{}, view.lights, receiver, {u.x, u.y}, u);
            if (sample.pdf_solid_angle > 0)
                sampled += sample.radiance.y * cosine(sample.direction) / sample.pdf_solid_angle / kCount;
        }
        const double claimed = integrate_directions([&](Vec3 d) {
            const SkySample sky = eval_sky_light(OnePath{}, OnePath{}, view.lights, receiver, d);
            return sky.pdf_solid_angle > 0 ? sky.radiance.y * cosine(d) : 0;
        });
        EXPECT_NEAR(sampled, claimed, 0.006 * claimed);
    }
}

TEST(Portals, AreFoundIndoorsOnly) {
    const Scene scene = room_under(SkyKind::Color);
    const Portals found = portals_of(scene, kFloorView);
    ASSERT_EQ(found.count, 1U);
    EXPECT_TRUE(close_to(found.list[0].center, {0, 1, 0}, 0, 0.1F));
    EXPECT_NEAR(found.list[0].half_size.x * found.list[0].half_size.y, 0.25F * 0.25F, 0.04F);
    EXPECT_EQ(portals_of(scene, {.to_world = translation({0, 0, 4})}).count, 0U);
    EXPECT_EQ(portals_of(room_under(SkyKind::None), kFloorView).count, 0U);
}

/// One cosine-weighted ray in 50 finds this hole, so without aiming the error would be tens of per cent.
TEST(Portals, GiveTheFormFactorOfASkylightInFewSamples) {
    Scene scene = room_under(SkyKind::Color);
    scene.settings.max_bounces = 1;
    const float sine = 0.25F / std::hypot(0.25F, 2.0F);
    const Vec3 want = splat(0.5F * 4 / kPi * sine * std::atan(sine));
    const Picture picture = render(scene, kFloorView, 8, 256);
    for (const Vec3 pixel : picture.pixels) EXPECT_TRUE(close_to(pixel, want, 0.1F));
    EXPECT_TRUE(close_to(picture.mean(), want, 0.01F));
}

TEST(Portals, LeaveAWhiteRoomAsBrightAsTheSky) {
    Scene scene;
    scene.sky.kind = SkyKind::Color;
    scene.settings.max_bounces = 1000;
    add_room(scene, matte(splat(1)), 1, 0.6F);
    ASSERT_GT(portals_of(scene, kFloorView).count, 0U);
    EXPECT_TRUE(close_to(render(scene, kFloorView, 8, 2048).mean(), splat(1), 0.02F));
}

}  // namespace
}  // namespace glint::test
