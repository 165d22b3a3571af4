// Whole paths against closed-form answers.
#include "geometry/shapes.h"
#include "kernels/materials/fresnel.h"
#include "path/staging.h"

namespace glint::test {
namespace {

using enum Param;
constexpr Vec3 kAlbedo{0.2F, 0.5F, 0.8F};

Scene under_white_sky() {
    Scene scene;
    scene.sky.kind = SkyKind::Color;
    scene.settings.max_bounces = 1000;
    return scene;
}

/// A floor in the plane z = 0, seen at its origin past whatever hangs above it.
Vec3 lit_floor(Scene scene, uint32_t spp = 512) {
    add(scene, square(), matte(kAlbedo), scaling(splat(30)));
    scene.settings.max_bounces = 1;
    Camera camera = front_view();
    camera.to_world = look_at({0, -5, 0.3F}, {}, {0, 0, 1});
    return render(scene, camera, 4, spp).mean();
}

TEST(Transport, AGlowingRoomSumsTheGeometricSeries) {
    for (const uint32_t bounces : {0, 1, 2, 200}) {
        for (const bool round : {false, true}) {
            Scene scene;
            round ? add(scene, Shape::Sphere, lamp(splat(1), kAlbedo)) : add(scene, cube(), lamp(splat(1), kAlbedo));
            scene.settings.max_bounces = bounces;
            Vec3 want{};
            for (uint32_t i = 0; i <= bounces; ++i) want = splat(1) + want * kAlbedo;
            EXPECT_TRUE(close_to(render(scene, {.to_world = translation({0.1F, 0.2F, 0.3F})}).mean(), want, 0.008F))
                << bounces;
        }
    }
}

TEST(Transport, RoundLampsGiveTheirFormFactors) {
    Scene sphere;
    add(sphere, Shape::Sphere, lamp(splat(5)), placed({0, 0, 2}, splat(0.5F)));
    EXPECT_TRUE(close_to(lit_floor(sphere), kAlbedo * (5 * sqr(0.5F / 2)), 0.003F));
    Scene disk;
    add(disk, Shape::Disk, lamp(splat(5)), placed({0, 0, 1}, splat(2)));
    EXPECT_TRUE(close_to(lit_floor(disk), kAlbedo * (5 * 4.0F / (4 + 1)), 0.004F));
    disk.materials[0].emits_on_back = false;
    EXPECT_TRUE(close_to(lit_floor(disk), {}, 0));
}

TEST(Transport, PointsSpotsAndSunsGiveTheirIrradiance) {
    const auto under = [](const Light& light) {
        Scene scene;
        scene.lights = {light};
        return lit_floor(scene, 64) / kAlbedo * kPi;
    };
    Light light{.position = {0, 0, 2},
                .direction = {std::sin(radians(30)), 0, -std::cos(radians(30))},
                .intensity = 8,
                .inner_degrees = 20,
                .outer_degrees = 60};
    EXPECT_TRUE(close_to(under(light), splat(2), 1e-3F));
    light.kind = LightKind::Spot;
    const float between = (std::cos(radians(30)) - 0.5F) / (std::cos(radians(20)) - 0.5F);
    EXPECT_TRUE(close_to(under(light), splat(2 * sqr(between)), 2e-3F));
    light.falloff = SpotFalloff::LinearAngle;
    EXPECT_TRUE(close_to(under(light), splat(2 * 0.75F), 2e-3F));
    light.kind = LightKind::Sun;
    for (const float diameter : {0.0F, 0.02F, 0.53F, 40.0F}) {
        light.diameter_degrees = diameter;
        EXPECT_TRUE(close_to(under(light), splat(8 * std::cos(radians(30))), 0.005F)) << diameter;
    }
}

TEST(Transport, WhatAbsorbsNothingVanishesUnderAnEvenSky) {
    const Material white = Material().set(BaseColor, 1).set(SubsurfaceColor, 1);
    Material milky = glass(1.3F);
    milky.interior = Medium{.scattering = {1, 2, 4}, .anisotropy = 0.5F};
    const std::pair<const char*, Material> kMaterials[] = {
        {"rough metal", Material(white).set(BaseMetalness, 1).set(SpecularRoughness, 1)},
        {"frosted glass", glass(1.5F).set(SpecularRoughness, 0.7F)},
        {"coated glass", glass(1.5F).set(SpecularRoughness, 0.3F).set(CoatWeight, 1)},
        {"dispersive glass", glass(1.7F).set(DispersionScale, 1)},
        {"subsurface", Material(white)
                           .set(SubsurfaceWeight, 1)
                           .set(SubsurfaceRadius, 0.7F)
                           .set(SubsurfaceRadiusScale, {1, 0.8F, 0.7F})},
        {"milky glass", milky},
        {"cloud", boundary({.scattering = splat(2), .anisotropy = -0.4F})},
    };
    for (const auto& [name, material] : kMaterials) {
        Scene scene = under_white_sky();
        add(scene, Shape::Sphere, material);
        EXPECT_TRUE(close_to(render(scene, front_view(1.9F), 8, 1024).mean(), splat(1), 0.015F)) << name;
    }
    Scene foggy = under_white_sky();
    add(foggy, cube(), matte(splat(1)));
    foggy.fog = Medium{.scattering = splat(1), .anisotropy = 0.6F};
    EXPECT_TRUE(close_to(render(foggy, front_view(3)).mean(), splat(1), 0.01F));
}

TEST(Transport, TheBaseWeightScalesTheAlbedoOfRoughDiffuse) {
    Scene scene = under_white_sky();
    add(scene, square(), matte(splat(1)).set(BaseDiffuseRoughness, 1).set(BaseWeight, 0.5F));
    EXPECT_TRUE(close_to(render(scene, front_view()).mean(), splat(0.5F), 0.005F));
}

TEST(Transport, TheSpecularColourLeavesReflectionsInsideGlassAlone) {
    Scene scene = under_white_sky();
    add(scene, square(), glass(1.5F).set(SpecularColor, {1, 0, 0}), rotation({0, 1, 0}, kPi * 2 / 3));
    EXPECT_TRUE(close_to(render(scene, front_view()).mean(), splat(1), 0.001F));
}

TEST(Transport, DeepSubsurfaceHasTheColourThatWasAskedFor) {
    Scene scene = under_white_sky();
    Material material = matte({}).set(SubsurfaceWeight, 1).set(SubsurfaceRadius, 0.01F).set(SubsurfaceColor, 1);
    material[SubsurfaceColor].texture = add_texture(scene, {.bitmap = float_bitmap(1, {kAlbedo})});
    add(scene, cube(), material.set(SubsurfaceRadiusScale, 1));
    EXPECT_TRUE(close_to(render(scene, front_view()).mean(), kAlbedo, 0.03F));
}

TEST(Transport, ASlabReflectsAndAbsorbsAsFresnelAndBeerSay) {
    Scene scene;
    add(scene, cube(), glass(1.5F).set(TransmissionColor, kAlbedo).set(TransmissionDepth, 1), scaling({9, 9, 1}));
    add(scene, square(), lamp(splat(1)), translation({0, 0, -2}));
    const Vec3 once = kAlbedo * kAlbedo;
    EXPECT_TRUE(close_to(render(scene, front_view()).mean(), once * sqr(0.96F) / (splat(1) - once * once * sqr(0.04F)),
                         0.005F));
}

TEST(Transport, TheHigherPriorityFillsAnOverlap) {
    const auto through = [](uint32_t first_priority, uint32_t second_priority) {
        Scene scene;
        Material first = glass(1, first_priority);
        Material second = glass(1, second_priority);
        first.interior = Medium{.absorption = {1, 0, 0}};
        second.interior = Medium{.absorption = {0, 1, 0}};
        add(scene, cube(), first, placed({0, 0, 0.5F}, splat(1)));
        add(scene, cube(), second, placed({0, 0, -1}, {2, 2, 1}));
        add(scene, square(), lamp(splat(1)), translation({0, 0, -3}));
        return render(scene, front_view(), 2, 16).mean();
    };
    EXPECT_TRUE(close_to(through(2, 1), exp({-2, -1.5F, 0}), 1e-3F));
    EXPECT_TRUE(close_to(through(1, 2), exp({-1.5F, -2, 0}), 1e-3F));
}

TEST(Transport, NestedDielectricsMeetAtTheirRelativeIndex) {
    Scene scene;
    add(scene, cube(), glass(1.33F, 1), scaling({3, 3, 2}));
    add(scene, cube(), glass(2.4F, 2));
    add(scene, square(), lamp(splat(1)), translation({0, 0, -3}));
    // For a pile of clear plates, R / T adds up over the interfaces (Stokes 1862).
    const auto odds = [](float eta) { return head_on_reflectance(eta) / (1 - head_on_reflectance(eta)); };
    EXPECT_TRUE(close_to(render(scene, front_view()).mean(), splat(1 / (1 + 2 * odds(1.33F) + 2 * odds(2.4F / 1.33F))),
                         0.008F));
}

TEST(Transport, ShadowRaysCrossBoundariesAndFog) {
    Scene scene;
    scene.lights = {{.position = {0, 0, 4}, .intensity = 16 * kPi}};
    add(scene, cube(), boundary({.absorption = {0.1F, 0.5F, 1}}), translation({0, 0, 2}));
    EXPECT_TRUE(close_to(lit_floor(scene, 16), kAlbedo * exp({-0.2F, -1, -2}), 1e-3F));

    Scene lamp_behind = scene;
    lamp_behind.lights.clear();
    lamp_behind.materials[0].interior = Medium{};
    add(lamp_behind, Shape::Disk, lamp(splat(5)), placed({0, 0, 4}, splat(8)));
    EXPECT_TRUE(close_to(lit_floor(lamp_behind), kAlbedo * 4, 0.005F));

    scene.objects.clear();
    scene.fog = Medium{.absorption = splat(0.1F)};
    EXPECT_TRUE(close_to(lit_floor(scene, 16), kAlbedo * std::exp(-0.1F * (4 + std::hypot(5.0F, 0.3F))), 1e-3F));
}

TEST(Transport, DispersionBendsBlueMoreThanRed) {
    Scene scene;
    const float tilt = radians(50);
    add(scene, square(), glass(1.5F).set(DispersionScale, 1).set(DispersionAbbeNumber, 5), rotation({0, 1, 0}, tilt));
    // A lamp that begins where green lands, and lies on the side of more bending.
    const float edge = -10 * std::tan(tilt - std::asin(std::sin(tilt) / 1.52F));
    add(scene, square(), lamp(splat(1)), placed({edge - 5, 0, -10}, splat(5)));
    const Vec3 seen = render(scene, front_view()).mean();
    EXPECT_GT(seen.z, 0.35F);
    EXPECT_LT(seen.x, 0.02F);
}

TEST(Transport, TheClampLimitsOnlyIndirectLight) {
    Scene scene;
    add(scene, cube(), lamp(splat(100), splat(0.5F)));
    scene.settings.max_bounces = 2;
    scene.settings.clamp = 1;
    const float seen = render(scene, {}).mean().x;
    EXPECT_GT(seen, 149.5F);
    EXPECT_LT(seen, 152.5F);
}

TEST(Transport, RegularisationLetsAPointLightCastACaustic) {
    Scene scene;
    scene.lights = {{.position = {0, 0, 3}, .intensity = 9 * kPi}};
    add(scene, square(), glass(1.5F), placed({0, 0, 1}, splat(9)));
    add(scene, square(), matte(splat(0.5F)), scaling(splat(9)));
    const Camera camera{.to_world = translation({0, 0, 0.5F})};
    scene.settings.light_paths = LightPaths::Off;
    EXPECT_TRUE(close_to(render(scene, camera).mean(), {}, 0));
    scene.settings.regularization = 0.5F;
    EXPECT_GT(render(scene, camera).mean().x, 0.1F);
}

TEST(Camera, AThinLensIsSharpAtItsFocusAndBlursByTheAperture) {
    const auto lit_columns = [](float focus) {
        Scene scene;
        add(scene, square(), lamp(splat(1)), placed({-9, 0, -2}, splat(9)));
        const Picture picture =
            render(scene, {.fov_degrees = 90, .aperture_radius = 0.5F, .focus_distance = focus}, 16, 256);
        int partly = 0;
        for (uint32_t x = 0; x < 16; ++x) partly += picture.at(x, 8).x > 0 && picture.at(x, 8).x < 1;
        return partly;
    };
    EXPECT_EQ(lit_columns(2), 0);
    EXPECT_EQ(lit_columns(1), 4);  // A blur circle of radius 0.5 at depth 2, where a pixel is 0.25 wide.
}

TEST(Camera, SeesOnlyBetweenItsClippingPlanes) {
    Scene scene;
    for (int i = 1; i <= 2; ++i) add(scene, square(), lamp(splat(float(i))), placed({0, 0, -float(i)}, splat(9)));
    EXPECT_TRUE(close_to(render(scene, {.fov_degrees = 120, .near_clip = 1.01F}, 4, 4).mean(), splat(2), 1e-6F));
    EXPECT_TRUE(
        close_to(render(scene, {.fov_degrees = 120, .near_clip = 1.01F, .far_clip = 1.99F}, 4, 4).mean(), {}, 0));
}

TEST(Cameras, AShiftMovesTheViewByPartsOfTheImage) {
    Scene scene;
    add(scene, square(), lamp(splat(1)), placed({0.25F, 0.25F, -1}, splat(0.25F)));
    for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
        const Picture picture =
            render(scene, {.projection = projection, .fov_degrees = 90, .shift = {0.5F, -0.25F}}, 4, 16);
        EXPECT_TRUE(close_to(picture.at(0, 0), splat(1), 0.07F));
        EXPECT_TRUE(close_to(picture.mean(), splat(1.0F / 16), 0.07F));
    }
}

}  // namespace
}  // namespace glint::test
