// Light through glass, and cameras and lamps within media, against closed forms.
#include "kernels/materials/fresnel.h"
#include "light_paths/sets.h"

namespace glint::test {
namespace {

constexpr float kAlbedo = 0.5F;

float through_both_faces(float cosine, float index) {
    const float once = fresnel_dielectric(cosine, index);
    return (1 - once) / (1 + once);
}

/// A matte floor of this half side, seen from straight above.
Scene floor_from_above(float half_side, float height, float fov_degrees) {
    Scene scene;
    add(scene, square(), matte(splat(kAlbedo)), panel({}, {0, 1, 0}, half_side));
    scene.cameras.push_back({.to_world = look_at({0, height, 0}, {}, {0, 0, -1}), .fov_degrees = fov_degrees});
    scene.settings = {.width = 16, .height = 16, .filter = PixelFilter::Box};
    return scene;
}

const Vec3 kTowardsSun = normalize({-1, 2, 0});

Light sun(float diameter) {
    return {.kind = LightKind::Sun, .direction = -kTowardsSun, .intensity = 4, .diameter_degrees = diameter};
}

const float kSunlit = kAlbedo * kInvPi * 4 * kTowardsSun.y;

Scene under_sheets(int count, Vec3 tint) {
    Scene scene = floor_from_above(0.2F, 1, 10);
    Material sheet = glass(1.5F).set(Param::TransmissionColor, tint);
    sheet.thin_walled = true;
    for (int i = 0; i < count; ++i) add(scene, square(), sheet, panel(kTowardsSun * float(20 + 20 * i), {0, 1, 0}, 1));
    scene.lights = {sun(0)};
    return scene;
}

TEST(ThinWalls, PassShadowRaysWithTheirExactTint) {
    const Vec3 tint{0.9F, 0.5F, 0.1F}, once = tint * through_both_faces(kTowardsSun.y, 1.5F);
    Scene scene = under_sheets(2, tint);
    scene.settings.light_paths = LightPaths::Off;
    const Film film = Studio(scene).film({0, 1});
    for (size_t i = 0; i < film.pixel_count(); ++i)
        EXPECT_TRUE(close_to(scaled_sums(film.pixel(i), 1), once * once * kSunlit, 1e-4F));
}

TEST(ThinWalls, CountAsBouncesAsTheyDoForOtherRays) {
    Scene scene = under_sheets(2, splat(1));
    scene.settings.max_bounces = 2;
    EXPECT_EQ(mean_of(Studio(scene).film({0, 4})).x, 0);
    scene.settings.max_bounces = 3;
    Studio studio(scene);
    studio.frame.film.add({FilmChannel::Emission, FilmChannel::Direct});
    const Film film = studio.film({0, 4});
    EXPECT_GT(mean_of(film).x, 0.8F * kSunlit);
    EXPECT_EQ(mean_of(film, FilmChannel::Direct).x, 0);
}

TEST(ThinWalls, KeepALampsLightAsItIsWithoutThem) {
    // With an index of 1 a sheet does nothing, so both ways of finding the lamp must keep their weights.
    Scene scene = floor_from_above(0.2F, 0.3F, 10);
    add(scene, square(), lamp(splat(1)), panel({0, 1, 0}, {0, -1, 0}, 0.8F));
    const Vec3 bare = mean_of(Studio(scene).film({0, 64}));
    Material sheet = glass(1);
    sheet.thin_walled = true;
    for (const float height : {0.5F, 0.9F}) add(scene, square(), sheet, panel({0, height, 0}, {0, 1, 0}, 9));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 64})), bare, 0.005F));
}

TEST(ThinWalls, LightenTheShadowOnACatcher) {
    Scene scene = under_sheets(1, splat(0.5F));
    scene.objects.front().shadow_catcher = true;
    Studio studio(scene);
    studio.frame.film.add({FilmChannel::Catcher, FilmChannel::Background});
    const Vec3 caught = mean_of(studio.film({0, 4}), FilmChannel::Catcher);
    EXPECT_NEAR(caught.z / caught.y, 0.5F * through_both_faces(kTowardsSun.y, 1.5F), 1e-3F);
}

TEST(LightThroughGlass, ASharpSunPassesAPaneHoweverWideTheScene) {
    for (const float half_side : {1.0F, 1e6F}) {
        Scene scene = floor_from_above(0.2F, 1, 10);
        add(scene, cube(), glass(1.5F), placed(kTowardsSun * 10, {1, 0.01F, 1}));
        add(scene, cube(), matte({}), placed({half_side, -1 - half_side, 0}, splat(half_side)));
        add(scene, cube(), matte({}), placed({3 * half_side, 3 * half_side, 0}, splat(half_side)));
        scene.lights = {sun(0)};
        const Film film = Studio(scene).film({0, 256});
        const float wanted = kSunlit * through_both_faces(kTowardsSun.y, 1.5F);
        EXPECT_TRUE(close_to(mean_of(film), splat(wanted), 0.015F)) << half_side;
        for (size_t i = 0; i < film.pixel_count(); ++i)
            ASSERT_NEAR(film.mean(i, FilmChannel::Radiance, 0), wanted, 0.4F * wanted) << half_side;
    }
}

Scene bulb_in_a_round_room(const Material& outer, const Material& inner) {
    Scene scene;
    add(scene, Shape::Sphere, matte(splat(kAlbedo)), scaling(splat(2))).inside_out = true;
    add(scene, Shape::Sphere, outer, scaling(splat(0.1F)));
    add(scene, Shape::Sphere, inner, scaling(splat(0.09F))).inside_out = true;
    scene.cameras.push_back({.to_world = translation({0, 0, -0.2F}), .fov_degrees = 90});
    scene.settings = {.width = 16, .height = 16, .filter = PixelFilter::Box};
    return scene;
}

constexpr float kRoundRoom = kAlbedo / (1 - kAlbedo) * kInvPi / 4;

TEST(LightThroughGlass, ALampInABulbLightsTheRoomFromTheFirstSample) {
    Scene scene = bulb_in_a_round_room(glass(1.5F), glass(1.5F));
    scene.lights = {{}};
    Studio studio(scene);
    EXPECT_TRUE(close_to(mean_of(studio.film({0, 1})), splat(kRoundRoom), 0.3F));
    EXPECT_TRUE(close_to(mean_of(studio.film({0, 128})), splat(kRoundRoom), 0.02F));
}

TEST(LightThroughGlass, ABulbsInnerWallBordersOnAirAndHoldsNoGlass) {
    constexpr float kRadius = 0.002F;
    const Material smoked = glass(1.5F).set(Param::TransmissionColor, 0.5F).set(Param::TransmissionDepth, 0.1F);
    Scene scene = bulb_in_a_round_room(smoked, smoked);
    add(scene, Shape::Sphere, lamp(splat(kInvPi / sqr(kRadius))), scaling(splat(kRadius)));
    const float wall = std::pow(0.5F, 0.1F), escapes = wall * sqr(0.96F) / (1 - sqr(0.04F * wall));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 256})), splat(kRoundRoom * escapes), 0.015F));
}

Material white_metal(float roughness) {
    return Material().set(Param::BaseMetalness, 1).set(Param::BaseColor, 1).set(Param::SpecularRoughness, roughness);
}

TEST(LightThroughGlass, JoinsAtAGlossySurfaceAndAtTheWallBeyondItShareTheLight) {
    Scene scene = bulb_in_a_round_room(glass(1.5F), glass(1.5F));
    scene.lights = {{}};
    // A periscope, whose second mirror is glossy and edge-on to the bulb.
    scene.cameras.front() = {.to_world = look_at({0, 0, -1}, {1, 0, -1}), .fov_degrees = 2};
    add(scene, square(), white_metal(0), panel({0.01F, 0, -1}, {-1, 1, 0}, 0.001F));
    add(scene, square(), white_metal(0.25F), panel({0.01F, 0.05F, -1}, {1, -1, 0}, 0.005F));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 1024})), splat(kRoundRoom), 0.04F));
}

TEST(LightThroughGlass, ARoomSeenInAMirrorGetsTheBulbsBouncedLight) {
    Scene scene = bulb_in_a_round_room(glass(1.5F), glass(1.5F));
    scene.lights = {{}};
    scene.cameras.front().to_world = look_at({0, 0, -1}, {1, 0, -1});
    add(scene, square(), white_metal(0), panel({0.01F, 0, -1}, {-1, 0, 0}, 0.02F));
    Studio studio(scene);
    EXPECT_TRUE(close_to(mean_of(studio.film({0, 512})), splat(kRoundRoom * kAlbedo), 0.03F));
    EXPECT_NEAR(studio.device().stats().light_paths.missed, 1 - kAlbedo, 0.25F);
}

TEST(Photons, LightTheFloorOfAPoolAndAreAskedForWithoutThem) {
    constexpr float kIndex = 1.33F;
    Scene scene = floor_from_above(3.99F, 8, 8);
    add(scene, cube(), glass(kIndex), placed({}, {4, 0.02F, 4}));
    scene.lights = {sun(0)};
    Studio studio(scene);
    EXPECT_LT(mean_of(studio.film({0, 16})).x, 0.01F);
    EXPECT_GT(studio.device().stats().light_paths.missed, 0.9F);

    constexpr int kSteps = 4000;
    float returned = 0;
    for (int i = 0; i < kSteps; ++i) {
        const float cosine = (float(i) + 0.5F) / kSteps;
        returned += 2 * cosine * fresnel_dielectric(cosine, 1 / kIndex) / kSteps;
    }
    const float crossings = (1 - fresnel_dielectric(kTowardsSun.y, kIndex)) * (1 - fresnel_dielectric(1, kIndex));
    studio.frame.photons = true;
    EXPECT_TRUE(close_to(mean_of(studio.film({0, 256})),
                         splat(kSunlit * crossings / sqr(kIndex) / (1 - kAlbedo * returned)), 0.02F));
    EXPECT_EQ(studio.device().stats().light_paths.missed, 0);
}

const Vec3 kAbsorption{0.1F, 0.5F, 1};

/// A glowing wall lies 2 ahead of the camera.
Scene facing_a_glow(Projection projection) {
    Scene scene;
    add(scene, square(), lamp(splat(1)), placed({0, 0, -2}, splat(2)));
    scene.cameras.push_back({.projection = projection, .fov_degrees = 0.1F});
    scene.settings = {.width = 2, .height = 2, .filter = PixelFilter::Box};
    return scene;
}

TEST(CameraInAMedium, IsInTheInnermost) {
    Scene scene = facing_a_glow(Projection::Perspective);
    add(scene, Shape::Sphere, boundary({kAbsorption * 3}), scaling(splat(0.5F)));
    add(scene, cube(), boundary({kAbsorption}), scaling(splat(5)));
    add(scene, cube(), boundary({splat(9)}), placed({0, 2, 0}, {3, 1, 3}));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 4})), exp(kAbsorption * -3), 1e-3F));
}

TEST(CameraInAMedium, IsUnderWaterThatIsOnlyASurface) {
    Scene scene = facing_a_glow(Projection::Perspective);
    Material water = glass(1.33F);
    water.interior = Medium{kAbsorption};
    add(scene, square(), water, panel({0, 3, 0}, {0, 1, 0}, 50));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 4})), exp(kAbsorption * -2), 1e-3F));
}

TEST(CameraInAMedium, MayBeSoForOnlySomeOfItsRays) {
    Scene scene = facing_a_glow(Projection::Orthographic);
    add(scene, cube(), boundary({kAbsorption}), placed({0, -3, 0}, splat(3)));
    const Film film = Studio(scene).film({0, 16});
    EXPECT_TRUE(close_to(scaled_sums(film.pixel(0), 1.0 / 16), splat(1), 1e-3F));
    EXPECT_TRUE(close_to(scaled_sums(film.pixel(3), 1.0 / 16), exp(kAbsorption * -2), 1e-3F));
}

}  // namespace
}  // namespace glint::test
