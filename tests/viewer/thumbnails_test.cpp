#include "viewer/preview/thumbnails.h"

#include "kernels/math/color.h"
#include "viewer/gl_context.h"
#include "viewer/preview/thumbnail_painting.h"

namespace glint::viewer {
namespace {

constexpr Vec3 kRed{0.8F, 0.02F, 0.02F}, kGreen{0.02F, 0.8F, 0.02F}, kBlue{0.02F, 0.02F, 0.8F};
constexpr Vec2 kMiddle{0.5F, 0.5F}, kFloor{0.2F, 0.93F};
const std::atomic<bool> kGoOn = false;

/// The mean of three by three pixels, from 0 to 255.
Vec3 color_at(const Pixels& pixels, Vec2 at) {
    const auto x = size_t(at.x * float(pixels.size.width)), y = size_t(at.y * float(pixels.size.height));
    Vec3 sum{};
    for (size_t i = 0; i < 9; ++i) {
        const size_t first = 4 * ((y + i / 3 - 1) * pixels.size.width + x + i % 3 - 1);
        for (int c = 0; c < 3; ++c) sum[c] += float(pixels.rgba.at(first + c));
    }
    return sum / 9;
}

/// The channel that clearly leads.
std::string hue_at(const Pixels& pixels, Vec2 at) {
    const Vec3 color = color_at(pixels, at);
    for (int c = 0; c < 3; ++c) {
        if (color[c] > 25 + max(color[(c + 1) % 3], color[(c + 2) % 3])) return std::array{"red", "green", "blue"}[c];
    }
    return "none";
}

std::shared_ptr<const Bitmap> image(uint32_t side, const std::function<Vec3(uint32_t x, uint32_t y)>& color) {
    Bitmap bitmap{side, side, 3};
    for (uint32_t i = 0; i < side * side; ++i) {
        const Vec3 texel = color(i % side, i / side) * 255;
        bitmap.bytes.insert(bitmap.bytes.end(), {uint8_t(texel.x), uint8_t(texel.y), uint8_t(texel.z)});
    }
    return std::make_shared<const Bitmap>(std::move(bitmap));
}

std::shared_ptr<const Bitmap> plain_image(Vec3 color) {
    return image(1, [&](uint32_t, uint32_t) { return color; });
}

/// Red at the top left, green at the top right and blue below.
std::shared_ptr<const Bitmap> flag(uint32_t side) {
    return image(side, [&](uint32_t x, uint32_t y) { return y >= side / 2 ? kBlue : x < side / 2 ? kRed : kGreen; });
}

Pixels ball_of(const Material& material) { return paint_material({.materials = {material}}, kGoOn); }

TEST(ThumbnailPainting, ABallIsLitCleanlyAndStandsOnAGreyFloor) {
    const Pixels pixels = ball_of(matte(kRed));
    EXPECT_EQ(hue_at(pixels, kMiddle), "red");
    EXPECT_EQ(hue_at(pixels, {0.05F, 0.05F}), "none");
    EXPECT_GT(color_at(pixels, {0.4F, 0.3F}).x, color_at(pixels, {0.55F, 0.8F}).x + 40);
    const auto red = [&](size_t x) { return float(pixels.rgba[4 * (48 * size_t{pixels.size.width} + x)]); };
    float noise = 0;
    for (size_t x = 28; x < 68; ++x) noise += fabsf(red(x) - (red(x - 1) + red(x + 1)) / 2) / 40;
    EXPECT_LT(noise, 3);
}

TEST(ThumbnailPainting, ABrightLampKeepsItsColourAndLightsTheFloor) {
    const Pixels pixels = ball_of(matte({}).set(Param::EmissionColor, kGreen).set(Param::EmissionLuminance, 1000));
    EXPECT_EQ(hue_at(pixels, kMiddle), "green");
    EXPECT_EQ(hue_at(pixels, kFloor), "green");
}

TEST(ThumbnailPainting, ALargeImageLiesUprightOnTheBall) {
    Scene scene{.textures = {{.bitmap = flag(700)}}, .materials = {matte(splat(1))}};
    scene.materials[0][Param::BaseColor].texture = 0;
    const Pixels pixels = paint_material(scene, kGoOn);
    EXPECT_EQ(hue_at(pixels, {0.35F, 0.35F}), "red");
    EXPECT_EQ(hue_at(pixels, {0.65F, 0.35F}), "green");
    EXPECT_EQ(hue_at(pixels, {0.45F, 0.78F}), "blue");
}

TEST(ThumbnailPainting, ImagesAreAveragedAsTheRendererWouldAverageThem) {
    for (const uint32_t side : {960, 3300}) {  // The second is sampled.
        const auto stripes = image(side, [](uint32_t x, uint32_t) { return splat(float(x % 2)); });
        EXPECT_NEAR(color_at(paint_texture({.bitmap = stripes, .srgb = true}, kGoOn), kMiddle).x, 188, 3);
        EXPECT_NEAR(color_at(paint_texture({.bitmap = stripes, .srgb = false}, kGoOn), kMiddle).x, 128, 3);
    }
    const Pixels small = paint_texture({.bitmap = flag(2)}, kGoOn);
    EXPECT_NEAR(color_at(small, {0.75F, 0.25F}).y, 204, 0.1);
    EXPECT_EQ(hue_at(small, {0.25F, 0.75F}), "blue");
}

TEST(ThumbnailPainting, CheckersAndNoiseShowTheirPatterns) {
    Texture texture{.kind = TextureKind::Checker, .transform = {{2, 0}, {0, 2}}, .color_a = kRed, .color_b = kBlue};
    const Pixels checker = paint_texture(texture, kGoOn);
    EXPECT_NEAR(color_at(checker, {0.1F, 0.1F}).x, 255 * linear_to_srgb(kRed.x), 0.6);
    EXPECT_EQ(hue_at(checker, {0.35F, 0.1F}), "blue");
    texture.kind = TextureKind::Noise;
    texture.noise_frequency = 8;
    const Pixels noise = paint_texture(texture, kGoOn);
    std::set<std::string> hues;
    for (int i = 1; i < 30; ++i) hues.insert(hue_at(noise, {float(i) / 30, 0.4F}));
    EXPECT_TRUE(hues.contains("red") && hues.contains("blue"));
}

TEST(ThumbnailPainting, EveryKindOfSkyIsShown) {
    EXPECT_LT(max_component(color_at(paint_sky({}), kMiddle)), 1);
    const Pixels plain = paint_sky({.kind = SkyKind::Color, .color = kGreen, .strength = 0.5F});
    EXPECT_EQ(plain.size.width, 2 * plain.size.height);
    EXPECT_LT(length(color_at(plain, kMiddle) - 255 * to_display(kGreen * 0.5F, {})), 1);

    Sky map{.kind = SkyKind::Map, .map = flag(600)};
    EXPECT_EQ(hue_at(paint_sky(map), {0.25F, 0.25F}), "red");
    map.rotation_degrees = 180;
    EXPECT_EQ(hue_at(paint_sky(map), {0.25F, 0.25F}), "green");

    const Pixels studio = paint_sky({.kind = SkyKind::Studio});
    EXPECT_GT(color_at(studio, {0.85F, 0.26F}).x, color_at(studio, {0.85F, 0.8F}).x + 80) << "the key light";
    const Pixels day = paint_sky({.kind = SkyKind::Daylight, .sun_elevation_degrees = 45, .sun_azimuth_degrees = 90});
    EXPECT_GT(min_component(color_at(day, {0.75F, 0.25F})), 240) << "the sun";
    EXPECT_EQ(hue_at(day, {0.25F, 0.25F}), "blue");
}

class ThumbnailCache : public GlTest {
protected:
    void TearDown() override {
        thumbnails_.reset();
        GlTest::TearDown();
    }

    /// Asks in frame after frame until there is nothing left to make.
    GLuint settled(const std::function<GLuint()>& ask) {
        eventually([&] {
            ask();
            return !thumbnails_->busy();
        });
        return ask();
    }
    GLuint settled(const Scene& scene, uint32_t material) {
        return settled([&] { return thumbnails_->material(scene, material); });
    }
    GLuint settled(const Texture& texture) {
        return settled([&] { return thumbnails_->texture(texture); });
    }

    static Pixels read(GLuint texture) {
        Pixels pixels{kThumbnailSize, std::vector<uint8_t>(4 * kThumbnailSize.area())};
        glBindTexture(GL_TEXTURE_2D, texture);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba.data());
        return pixels;
    }

    static Scene many_materials() {
        Scene scene;
        for (int i = 0; i < 200; ++i) scene.materials.push_back(matte(splat(float(i) / 200)));
        return scene;
    }

    std::atomic<int> made_ = 0;
    std::unique_ptr<Thumbnails> thumbnails_ = std::make_unique<Thumbnails>([this] { ++made_; }, false);
};

TEST_F(ThumbnailCache, FollowsBlendsBacksAndTexturesAndKeepsPicturesByContent) {
    const auto blended = [](uint32_t unused, const std::shared_ptr<const Bitmap>& bitmap) {
        Scene scene{.textures = std::vector<Texture>(unused), .materials = std::vector<Material>(unused)};
        Material textured = matte(splat(1)), blend;
        textured[Param::BaseColor].texture = add_texture(scene, {.bitmap = bitmap});
        blend.name = std::to_string(unused);
        blend.model = MaterialModel::Blend;
        blend.blend = {add_material(scene, matte(kRed)), add_material(scene, textured)};
        blend.back = add_material(scene, matte(kBlue));
        add_material(scene, blend.set(Param::BlendWeight, 0.95F));
        return scene;
    };
    const auto green = plain_image(kGreen);
    const Scene scene = blended(0, green);
    EXPECT_EQ(thumbnails_->material(scene, 3), 0);
    const GLuint picture = settled(scene, 3);
    EXPECT_EQ(hue_at(read(picture), kMiddle), "green");
    EXPECT_EQ(hue_at(read(picture), {0.8F, 0.85F}), "blue");

    EXPECT_EQ(thumbnails_->material(blended(5, green), 8), picture);
    EXPECT_FALSE(thumbnails_->busy());
    EXPECT_EQ(hue_at(read(settled(blended(0, plain_image(kRed)), 3)), kMiddle), "red");
    thumbnails_.reset();
    EXPECT_EQ(made_, 2);
}

TEST_F(ThumbnailCache, ADragShowsTheLastPictureAndQueuesNothing) {
    Scene scene{.materials = {matte(kRed)}};
    settled(scene, 0);
    for (int step = 1; step <= 100; ++step) {
        scene.materials[0].set(Param::BaseColor, mix(kRed, kBlue, float(step) / 100));
        ASSERT_NE(thumbnails_->material(scene, 0), 0);
    }
    eventually([&] { return !thumbnails_->busy(); });
    EXPECT_EQ(hue_at(read(thumbnails_->material(scene, 0)), kMiddle), "blue");
    EXPECT_LT(made_, 10);
}

TEST_F(ThumbnailCache, WhatHasScrolledAwayIsNotMade) {
    const Scene scene = many_materials();
    for (uint32_t i = 0; i < scene.materials.size(); ++i) thumbnails_->material(scene, i);
    EXPECT_NE(settled(scene, 199), 0);
    EXPECT_LT(made_, 100);
}

TEST_F(ThumbnailCache, KeepsNoBitmapAndMistakesNoNewOneForIt) {
    Bitmap storage;
    for (const auto& [color, hue] : {std::pair{kRed, "red"}, {kBlue, "blue"}}) {
        storage = *plain_image(color);
        const Texture texture{.bitmap = {&storage, [](const Bitmap*) {}}};
        EXPECT_EQ(hue_at(read(settled(texture)), kMiddle), hue);
        EXPECT_EQ(texture.bitmap.use_count(), 1);
    }
}

TEST_F(ThumbnailCache, ForgetsTheOldestPictures) {
    const auto grey = [](int shade) { return Texture{.bitmap = plain_image(splat(float(shade) / 600))}; };
    const Texture oldest = grey(0), kept = grey(1);
    settled(oldest);
    settled(kept);
    for (int i = 0; i < 520; ++i) settled(grey(i));
    std::this_thread::sleep_for(std::chrono::milliseconds(2100));
    thumbnails_->texture(kept);
    settled(grey(2));
    EXPECT_NE(thumbnails_->texture(kept), 0);
    EXPECT_EQ(thumbnails_->texture(oldest), 0);
}

TEST_F(ThumbnailCache, WhatCannotBeMadeIsNotTriedAgain) {
    Scene scene{.materials = {Material()}};
    scene.materials[0].back = 0;
    EXPECT_EQ(settled(scene, 0), 0);
    EXPECT_EQ(settled(scene, 1), 0);
    EXPECT_EQ(settled(Texture{}), 0);
}

TEST_F(ThumbnailCache, DestructionDropsTheWork) {
    const Scene scene = many_materials();
    for (uint32_t i = 0; i < scene.materials.size(); ++i) thumbnails_->material(scene, i);
    thumbnails_.reset();
    EXPECT_LT(made_, 10);
}

}  // namespace
}  // namespace glint::viewer
