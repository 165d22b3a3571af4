// Textures, normals, choices of material and ray offsets, as whole paths see them.
#include <algorithm>

#include "geometry/shapes.h"
#include "kernels/math/color.h"
#include "path/staging.h"

namespace glint::test {
namespace {

using enum Param;

/// What a texture shows on the square, as emission, at 4 by 4 points.
Picture shown(const Texture& texture, Channel channel = Channel::Rgb, float offset = 0) {
    Scene scene;
    Material material = lamp(splat(1));
    material[EmissionColor] = {splat(1), add_texture(scene, texture), channel, offset};
    add(scene, square(), material);
    return render(scene, front_view(2), 4, 64);
}

/// The shading normal of a white square, from its brightness under three suns.
Vec3 shading_normal(Scene scene, const Material& material, const Affine& to_world = {}, const Mesh& mesh = square()) {
    add(scene, mesh, material, to_world);
    scene.settings.max_bounces = 1;
    const auto brightness = [&](Vec3 towards) {
        scene.lights = {{.kind = LightKind::Sun, .direction = -towards, .intensity = kPi * length(towards)}};
        return render(scene, front_view(), 1, 4).mean().x;
    };
    const float z = brightness({0, 0, 1});
    return {brightness({1, 0, 1}) - z, brightness({0, 1, 1}) - z, z};
}

/// Its UVs are stretched and sheared, so that no two of their axes are alike.
Mesh skewed_square(const UvTransform& baked = {}) {
    Mesh mesh = square();
    for (Vec2& uv : mesh.uvs[0]) uv = baked.point({2 * uv.x + 0.5F * uv.y, 0.3F * uv.x + uv.y});
    return mesh;
}

const UvTransform kTurns[] = {{{0, 1}, {-1, 0}}, {{-1, 0}, {0, -1}},      {{-2, 0}, {0, 1}},
                              {{1, 0}, {0, -3}}, {{4, -3}, {0.6F, 0.8F}}, {{-4, -3}, {-0.6F, 0.8F}}};

uint32_t add_tilted_map(Scene& scene, const UvTransform& transform) {
    const Vec3 texel = normalize({0.3F, 0.2F, 1}) * 0.5F + splat(0.5F);
    return add_texture(scene, {.bitmap = float_bitmap(1, {texel}), .transform = transform});
}

Vec3 mapped_normal(const Mesh& mesh, const UvTransform& transform, const Affine& to_world = {}) {
    Scene scene;
    Material material = matte(splat(1));
    material[Normal].texture = add_tilted_map(scene, transform);
    return shading_normal(scene, material, to_world, mesh);
}

Mesh smooth_ball(uint32_t rings) {
    Mesh mesh = shapes::ball(rings);
    mesh.normals = mesh.positions;
    return mesh;
}

TEST(Textures, AreUprightAndWrapAsTold) {
    Texture texture{.bitmap = float_bitmap(2, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}}), .nearest = true};
    EXPECT_EQ(shown(texture).at(0, 0), (Vec3{1, 0, 0}));
    EXPECT_EQ(shown(texture).at(3, 0), (Vec3{0, 1, 0}));
    EXPECT_EQ(shown(texture, Channel::Blue, 2).at(0, 3), splat(3));
    texture.transform.origin = {-1, 0};
    EXPECT_EQ(shown(texture).at(3, 0), (Vec3{0, 1, 0}));
    texture.wrap_u = Wrap::Mirror;
    EXPECT_EQ(shown(texture).at(0, 0), (Vec3{0, 1, 0}));
    texture.wrap_u = Wrap::Clamp;
    EXPECT_EQ(shown(texture).at(0, 0), (Vec3{1, 0, 0}));
    EXPECT_EQ(shown(texture).at(3, 0), (Vec3{1, 0, 0}));
}

TEST(Textures, AreDecodedBeforeTheyAreFiltered) {
    const auto grey_alpha = std::make_shared<Bitmap>(Bitmap{2, 1, 2, SampleType::U8, {0, 51, 128, 51}});
    EXPECT_TRUE(close_to(shown({.bitmap = grey_alpha}).mean(), splat(0.21586F / 2), 1e-3F));
    EXPECT_TRUE(close_to(shown({.bitmap = grey_alpha}, Channel::Alpha).mean(), splat(0.2F), 1e-5F));
    const auto deep = std::make_shared<Bitmap>(Bitmap{1, 1, 1, SampleType::U16, {0x80, 0x80}});
    EXPECT_TRUE(close_to(shown({.bitmap = deep}).mean(), splat(0.21586F), 1e-4F));
    EXPECT_TRUE(close_to(shown({.bitmap = deep, .srgb = false}).mean(), splat(128.0F / 255), 1e-5F));
}

TEST(Textures, CheckerAndNoiseMixTheirColours) {
    const Picture squares = shown({.kind = TextureKind::Checker});
    EXPECT_EQ(squares.at(0, 0), splat(0));
    EXPECT_EQ(squares.at(3, 0), splat(1));
    EXPECT_EQ(squares.at(3, 3), splat(0));
    EXPECT_TRUE(close_to(shown({.kind = TextureKind::Noise, .noise_frequency = 40}).mean(), splat(0.5F), 0.04F));
    const Picture coarse = shown({.kind = TextureKind::Noise});
    const auto [darkest, lightest] = std::ranges::minmax(coarse.pixels, {}, &Vec3::x);
    EXPECT_GT(lightest.x - darkest.x, 0.15F);
}

TEST(Normals, AMapTiltsRightAndUpTheImageEvenWhenMirrored) {
    const Vec3 tilted = normalize({0.3F, 0.2F, 1});
    Scene scene;
    Material material = matte(splat(1));
    material[Normal].texture = add_texture(scene, {.bitmap = float_bitmap(1, {tilted * 0.5F + splat(0.5F)})});
    EXPECT_TRUE(close_to(shading_normal(scene, material), tilted, 1e-3F));
    EXPECT_TRUE(close_to(shading_normal(scene, material, scaling({-1, 1, 1})), tilted * Vec3{-1, 1, 1}, 1e-3F));
}

TEST(Normals, ATexturesTransformGivesWhatBakingItWould) {
    Mesh generated = skewed_square();
    generated.tangents.assign(4, with_w(normalize({1, 0.3F, 0}), 1));
    generated.generated_tangents = true;
    for (const UvTransform& turn : kTurns) {
        for (const Affine& to_world : {Affine{}, scaling({-1, 3, 1})}) {
            const Vec3 baked = mapped_normal(skewed_square(turn), {}, to_world);
            EXPECT_TRUE(close_to(mapped_normal(skewed_square(), turn, to_world), baked, 0, 1e-3F));
            EXPECT_TRUE(close_to(mapped_normal(generated, turn, to_world), baked, 0, 1e-3F));
        }
    }
}

TEST(Normals, AFilesOwnTangentsAreNotTurned) {
    Mesh mesh = square();
    mesh.tangents.assign(4, {1, 0, 0, 1});
    EXPECT_TRUE(close_to(mapped_normal(mesh, kTurns[0]), normalize({0.3F, 0.2F, 1}), 1e-3F));
}

TEST(Normals, ACoatAndAnisotropyTurnWithTheirTextures) {
    for (const Param map : {CoatNormal, Tangent}) {
        const auto highlight = [&](const Mesh& mesh, const UvTransform& transform) {
            Scene scene;
            Material material = Material().set(BaseColor, 0).set(SpecularAnisotropy, map == Tangent ? 0.9F : 0);
            material.set(CoatWeight, map == CoatNormal ? 1 : 0).set(CoatRoughness, 0.4F);
            material[map].texture = add_tilted_map(scene, transform);
            add(scene, mesh, material);
            scene.lights = {{.kind = LightKind::Sun, .direction = -normalize({0.4F, 0.1F, 1})}};
            return render(scene, front_view(), 1, 4).mean();
        };
        const Vec3 baked = highlight(skewed_square(kTurns[4]), {});
        EXPECT_TRUE(close_to(highlight(skewed_square(), kTurns[4]), baked, 2e-3F));
        EXPECT_FALSE(close_to(highlight(skewed_square(), {}), baked, 0.05F));
    }
}

TEST(Normals, AMapWithoutBlueGetsZFromXAndY) {
    const Vec3 tilted = normalize({0.3F, -0.2F, 1});
    Scene scene;
    Material material = matte(splat(1));
    const Vec3 texel{tilted.x / 2 + 0.5F, tilted.y / 2 + 0.5F, 0};
    material[Normal].texture = add_texture(scene, {.bitmap = float_bitmap(1, {texel})});
    EXPECT_TRUE(close_to(shading_normal(scene, material), tilted, 1e-3F));
}

TEST(Normals, ABumpTiltsByItsSlopeInSceneUnits) {
    Scene scene;
    Material material = matte(splat(1));
    std::vector<Vec3> ramp(8);
    for (size_t x = 0; x < ramp.size(); ++x) ramp[x] = splat(float(x) / 8);
    material[Bump] = {splat(0.6F), add_texture(scene, {.bitmap = float_bitmap(8, ramp)})};
    EXPECT_TRUE(close_to(shading_normal(scene, material), normalize({-0.3F, 0, 1}), 1e-3F, 1e-4F));
    EXPECT_TRUE(close_to(shading_normal(scene, material, scaling(splat(3))), normalize({-0.1F, 0, 1}), 1e-3F, 1e-4F));
}

TEST(Normals, ACoarseSmoothBallHasNoBlackRim) {
    const Material white = Material().set(BaseColor, 1);
    for (const Material& material :
         {matte(splat(1)), Material(white).set(BaseMetalness, 1).set(SpecularRoughness, 0), white}) {
        Scene scene;
        scene.sky.kind = SkyKind::Color;
        add(scene, smooth_ball(5), material);
        for (const Vec3 pixel : render(scene, front_view(2.1F), 16, 128).pixels)
            ASSERT_TRUE(close_to(pixel, splat(1), 0.08F));
    }
}

TEST(Normals, ACoarseSmoothBallFadesIntoShadowWithoutSteps) {
    Scene scene;
    add(scene, smooth_ball(8), matte(splat(1)));
    const Vec3 towards = normalize({1, 0.3F, 0.2F});
    scene.lights = {{.kind = LightKind::Sun, .direction = -towards, .intensity = kPi}};
    scene.settings.max_bounces = 1;
    const Picture picture = render(scene, front_view(1), 32, 4);
    for (uint32_t y = 0; y < 32; ++y) {
        for (uint32_t x = 0; x < 32; ++x) {
            const Vec2 p{(float(x) + 0.5F) / 32 - 0.5F, 0.5F - (float(y) + 0.5F) / 32};
            ASSERT_NEAR(picture.at(x, y).x, max(dot(towards, {p.x, p.y, std::sqrt(1 - dot(p, p))}), 0.0F), 0.03F)
                << x << ' ' << y;
        }
    }
}

TEST(Choices, BackMaterialsBlendsAndHoles) {
    Scene scene;
    scene.sky.kind = SkyKind::Color;
    Material blend;
    blend.model = MaterialModel::Blend;
    blend.blend = {add_material(scene, matte({1, 0, 0})), add_material(scene, matte({0, 1, 0}))};
    blend.back = add_material(scene, matte({0, 0, 0.5F}));
    add(scene, square(), blend.set(BlendWeight, 0.25F));
    const auto seen = [&] { return render(scene, front_view(), 4, 4096).mean(); };
    EXPECT_TRUE(close_to(seen(), {0.75F, 0.25F, 0}, 0.02F));
    scene.materials.back().set(EmissionLuminance, 2);
    EXPECT_TRUE(close_to(seen(), {2.75F, 2.25F, 2}, 0.005F));
    scene.objects[0].to_world = rotation({0, 1, 0}, kPi);
    EXPECT_TRUE(close_to(seen(), {0, 0, 0.5F}, 0.001F));
    scene.materials.back().set(Opacity, 0.6F);
    EXPECT_TRUE(close_to(seen(), {0.4F, 0.4F, 0.7F}, 0.02F));
    scene.materials.back().alpha_cutoff = 0.7F;
    EXPECT_TRUE(close_to(seen(), splat(1), 1e-6F));
}

TEST(Choices, AOneSidedSurfaceIsBlackFromBehindAndAnUnlitOneIgnoresLight) {
    Scene scene;
    scene.sky = {.kind = SkyKind::Color, .strength = 3};
    add(scene, square(), matte(splat(0.5F)), rotation({0, 1, 0}, kPi));
    scene.materials[0].reflects_on_back = false;
    EXPECT_TRUE(close_to(render(scene, front_view(), 1, 4).mean(), {}, 0));
    scene.materials[0].unlit = true;
    EXPECT_TRUE(close_to(render(scene, front_view(), 1, 4).mean(), splat(0.5F), 0));
}

/// A convex grey shape under an even sky has exactly its albedo, unless a ray hits the surface that it left.
TEST(Offsets, NoRayHitsItsOwnSurfaceAtAnyScaleOrPlace) {
    shapes::Random random(9);
    for (int i = 0; i < 96; ++i) {
        const float size = std::array{1e-5F, 1.0F, 1e6F}[i % 3];
        const Affine to_world =
            random.transform(size * (i / 3 % 2 ? 3000.0F : 1.0F), size) * scaling({1, 1, i / 6 % 2 ? 0.02F : 1});
        Scene scene;
        scene.sky.kind = SkyKind::Color;
        scene.settings.max_bounces = 1;
        const int form = i / 12 % 4;
        if (form < 2) {
            add(scene, form == 0 ? Shape::Sphere : Shape::Disk, matte(splat(0.5F)), to_world);
        } else {
            add(scene, square(), matte(splat(0.5F)), to_world);
        }
        // A second use of the mesh, far behind the first, keeps both as instances.
        if (form == 3) scene.objects.push_back({.mesh = 0, .to_world = to_world * placed({0, 0, -500}, splat(0.01F))});
        Camera camera = front_view(0.3F * size);
        camera.to_world = look_at(to_world.origin + normalize(to_world.z) * (5 * size), to_world.origin);
        const Picture picture = render(scene, camera, 4, 256, i < 48 ? Accelerator::Glint : Accelerator::Embree);
        EXPECT_TRUE(close_to(picture.mean(), splat(0.5F), 5e-5F, 0)) << "case " << i;
    }
}

}  // namespace
}  // namespace glint::test
