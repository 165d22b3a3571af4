// What an image holds: layers, the header, shadow catchers, denoising and adaptive sampling.
#include <fmt/core.h>

#include <numeric>

#include "base/json.h"
#include "layers/cryptomatte.h"
#include "rendering.h"

namespace glint::test {
namespace {

using testing::Each;
using testing::HasSubstr;

double mean(const std::vector<float>& values) {
    return std::reduce(values.begin(), values.end(), 0.0) / double(values.size());
}

/// The mean squared difference of the green channels, relative to the brightness.
double error(const Image& image, const Image& reference) {
    std::vector<float> errors = channel(reference, "G");
    for (size_t i = 0; i < errors.size(); ++i)
        errors[i] = sqr(channel(image, "G")[i] - errors[i]) / (sqr(errors[i]) + 0.01F);
    return mean(errors);
}

/// A red card from -1 to 1 in the plane z = 0, and half a unit behind it a grey wall that reaches 2 to the right.
class Layers : public testing::Test {
protected:
    /// The image spans -2 to 2 at the card, so each pixel is a quarter of a unit there.
    Image shoot(const std::string& line) {
        folder_.write("scene.mtl", "newmtl red\nKd 0.8 0.1 0.1\nillum 1\nnewmtl grey\nKd 0.5 0.5 0.5\nillum 1\n");
        const auto file =
            folder_.write("scene.obj",
                          "mtllib scene.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                          "v 0 -2 -0.5\nv 2 -2 -0.5\nv 2 2 -0.5\nv 0 2 -0.5\n"
                          "o card\nusemtl red\nf 1/1 2/2 3/3 4/4\no wall\nusemtl grey\nf 5 6 7 8\n");
        return render(file, "--size=16x16 --look-from=0,0,2 --look-at=0,0,0 --fov=90 --env-color=1 " + line).image;
    }

    static float at(const Image& image, const std::string& name, size_t pixel) { return channel(image, name)[pixel]; }
    static const std::string& text(const Image& image, const std::string& name) {
        return std::get<std::string>(image.attributes.at(name));
    }

    static constexpr size_t kOnCard = 5 * 16 + 6, kOnWall = 8 * 16 + 12, kOnSky = 8 * 16 + 1;

private:
    TemporaryFolder folder_;
};

TEST_F(Layers, GroundTruthIsOfThePixelsCentreWhateverTheFilterAndLens) {
    const Image image = shoot("--aov=all --filter=gaussian --aperture=0.2 --focus-distance=9");
    const Vec3 point{-0.375F, 0.625F, 0};
    EXPECT_NEAR(at(image, "position.X", kOnCard), point.x, 1e-5);
    EXPECT_NEAR(at(image, "position.Y", kOnCard), point.y, 1e-5);
    EXPECT_NEAR(at(image, "distance", kOnCard), length(point - Vec3{0, 0, 2}), 1e-5);
    EXPECT_NEAR(at(image, "uv.U", kOnCard), (1 + point.x) / 2, 1e-5);
    EXPECT_NEAR(at(image, "uv.V", kOnCard), (1 + point.y) / 2, 1e-5);
    const JsonValue objects = parse_json(text(image, "glint/objects"), "");
    const JsonValue materials = parse_json(text(image, "glint/materials"), "");
    for (size_t i = 0; i < image.pixel_count(); ++i) {
        const int id = int(at(image, "object_id", i));
        const std::string name = id == 0 ? "" : objects.at(std::to_string(id)).text();
        EXPECT_NEAR(at(image, "Z", i), name == "card" ? 2 : name == "wall" ? 2.5 : 0, 1e-5) << i;
    }
    EXPECT_EQ(at(image, "object_id", kOnSky), 0);
    EXPECT_EQ(materials.at(std::to_string(int(at(image, "material_id", kOnWall)))).text(), "grey");
}

TEST_F(Layers, GuidesAndAlphaAreThoseOfTheFirstSurface) {
    const Image image = shoot("--aov=albedo,normal --transparent --filter=box");
    EXPECT_NEAR(at(image, "albedo.R", kOnCard), 0.8, 1e-5);
    EXPECT_NEAR(at(image, "normal.Z", kOnCard), 1, 1e-5);
    EXPECT_EQ(at(image, "A", kOnCard), 1);
    EXPECT_EQ(at(image, "A", kOnSky), 0);
    EXPECT_EQ(at(image, "R", kOnSky), 0);
    EXPECT_NEAR(at(image, "R", kOnCard), 0.8, 0.1);
}

TEST_F(Layers, TheHeadersMatricesCarryAPositionToItsPixel) {
    for (const char* line : {"--look-from=1,0.5,2", "--size=32x16"}) {
        const Image image = shoot(std::string("--aov=position,depth --seed=7 ") + line);
        const size_t pixel = 6 * image.width + image.width / 2 + 1;
        const auto times = [&](const char* name, size_t column) {
            const auto& m = std::get<std::vector<float>>(image.attributes.at(name));
            return at(image, "position.X", pixel) * m[column] + at(image, "position.Y", pixel) * m[4 + column] +
                   at(image, "position.Z", pixel) * m[8 + column] + m[12 + column];
        };
        EXPECT_NEAR(times("worldToCamera", 2), at(image, "Z", pixel), 1e-4);
        EXPECT_NEAR(times("worldToNDC", 0) / times("worldToNDC", 3) * float(image.width), float(image.width) / 2 + 1.5F,
                    1e-3);
        EXPECT_NEAR(times("worldToNDC", 1) / times("worldToNDC", 3) * 16, 6.5, 1e-3);
        EXPECT_EQ(std::get<double>(image.attributes.at("glint/seed")), 7);
        EXPECT_THAT(text(image, "glint/options"), HasSubstr("--seed=7"));
    }
}

TEST_F(Layers, CryptomatteCoversEachPixelWithNamedIds) {
    const Image image = shoot("--aov=cryptomatte --transparent --spp=64");
    for (size_t i = 0; i < image.pixel_count(); ++i) {
        EXPECT_FLOAT_EQ(at(image, "CryptoObject00.G", i) + at(image, "CryptoObject00.A", i), at(image, "A", i));
        EXPECT_GE(at(image, "CryptoObject00.G", i), at(image, "CryptoObject00.A", i));
    }
    EXPECT_GT(at(image, "CryptoObject00.A", kOnWall), 0) << "this pixel's filter reaches the card";
    EXPECT_EQ(at(image, "CryptoObject00.R", kOnWall), cryptomatte_id("wall"));
    EXPECT_EQ(at(image, "CryptoMaterial00.R", kOnCard), cryptomatte_id("red"));
    EXPECT_EQ(text(image, "cryptomatte/3ae39a5/name"), "CryptoObject");
    const JsonValue manifest = parse_json(text(image, "cryptomatte/3ae39a5/manifest"), "");
    EXPECT_EQ(std::stoul(manifest.at("card").text(), nullptr, 16), float_bits(cryptomatte_id("card")));
}

TEST(Cryptomatte, ObjectsOfOneNameShareTheirMatte) {
    std::string strips;
    for (int i = 0; i < 24; ++i) {
        strips += fmt::format(R"({}{{"shape":"rectangle","name":"fence","position":[{},0,0],"size":[1,99]}})",
                              i == 0 ? "" : ",", i - 11.5);
    }
    const TemporaryFolder folder;
    const Image image = render(folder.write("fence.glint.json", R"({"version":1,"objects":[)" + strips + "]}"),
                               "--size=1x1 --spp=256 --filter=box --orthographic=20 --look-from=0,0,5 --look-at=0,0,0 "
                               "--aov=cryptomatte")
                            .image;
    EXPECT_EQ(channel(image, "CryptoObject00.R")[0], cryptomatte_id("fence"));
    EXPECT_EQ(channel(image, "CryptoObject00.G")[0], 1);
}

// The values are those that Blender 3.4 writes.
TEST(Cryptomatte, HashesAgreeWithAnotherRenderers) {
    EXPECT_EQ(float_bits(cryptomatte_id("Cube")), 0xa8fce865U);
    EXPECT_EQ(float_bits(cryptomatte_id("Material")), 0x3913209dU);
    Image image;
    add_cryptomatte(image, "ViewLayer.CryptoObject", {});
    EXPECT_TRUE(image.attributes.contains("cryptomatte/542cafa/manifest"));
    EXPECT_EQ(float_bits(cryptomatte_id("")), 1U << 23) << "a hash of 0 must not be the ID of nothing";
}

TEST_F(Layers, ACatcherShowsOnlyTheShadowsOnIt) {
    const std::string line = "--filter=box --spp=2048 --max-bounces=1 ";
    const float unshadowed = 0.5F, lit = at(shoot(line), "G", kOnWall);
    ASSERT_LT(lit, 0.45);
    const Image cut_out = shoot(line + "--shadow-catcher=wall --transparent");
    EXPECT_NEAR(at(cut_out, "A", kOnWall), 1 - lit / unshadowed, 0.02);
    EXPECT_EQ(at(cut_out, "G", kOnWall), 0);
    EXPECT_EQ(at(cut_out, "A", kOnCard), 1);
    EXPECT_EQ(cut_out.channels.size(), 4);
    EXPECT_NEAR(at(shoot(line + "--shadow-catcher=wall"), "G", kOnWall), lit / unshadowed, 0.02);
}

TEST(Lighting, EachLayerIsWhatThatManyBouncesAdd) {
    const Image image = render_cornell("--aov=emission,direct,indirect --spp=256").image;
    const double emitted = mean(channel(render_cornell("--max-bounces=0 --spp=256").image, "R"));
    const double once = mean(channel(render_cornell("--max-bounces=1 --spp=256").image, "R")) - emitted;
    EXPECT_NEAR(mean(channel(image, "emission.R")), emitted, 1e-6);
    EXPECT_NEAR(mean(channel(image, "direct.R")), once, 0.01 * once);
    EXPECT_NEAR(mean(channel(image, "indirect.R")), mean(channel(image, "R")) - emitted - once, 0.01 * once);
    EXPECT_EQ(channel(image, "R"), channel(render_cornell("--spp=256").image, "R"))
        << "layers must not change the picture";
}

TEST(Variance, IsThatOfTheSingleSamples) {
    const Image whole = render_cornell("--spp=3 --aov=variance").image;
    std::vector<float> squares(whole.pixel_count());
    for (const char* range : {"0:1", "1:2", "2:3"}) {
        const Image one = render_cornell(std::string("--sample-range=") + range).image;
        for (size_t i = 0; i < squares.size(); ++i) squares[i] += sqr(channel(one, "B")[i] - channel(whole, "B")[i]);
    }
    for (size_t i = 0; i < squares.size(); ++i) {
        EXPECT_NEAR(channel(whole, "variance.B")[i], squares[i] / 2, 1e-3 * squares[i] + 1e-9);
    }
    EXPECT_THAT(channel(whole, "samples"), Each(3));
}

TEST(Crop, HoldsTheSamePixelsAsTheWhole) {
    const Image whole = render_cornell("--aov=depth").image;
    const Image crop = render_cornell("--aov=depth --crop=9,3,7,5").image;
    EXPECT_EQ(std::tuple(crop.left, crop.top, crop.width, crop.full_width), std::tuple(9, 3, 7, 24));
    for (const char* name : {"R", "Z"}) {
        for (size_t i = 0; i < crop.pixel_count(); ++i) {
            EXPECT_EQ(channel(crop, name)[i], channel(whole, name)[(3 + i / 7) * 24 + 9 + i % 7]);
        }
    }
}

TEST(Denoise, LeavesLessErrorAndKeepsTheNoisyPicture) {
    if (!denoiser_problem().empty() && std::getenv("GLINT_REQUIRE_DENOISER") == nullptr)
        GTEST_SKIP() << denoiser_problem();
    const std::string view = "--size=48x48 --look-at=0,0.7,0 --fov=22 ";
    const Image reference = render_cornell(view + "--spp=256 --seed=1").image;
    const Image noisy = render_cornell(view + "--spp=4").image;
    const Image clean = render_cornell(view + "--spp=4 --denoise").image;
    EXPECT_LT(error(clean, reference), error(noisy, reference) / 3);
    EXPECT_NEAR(mean(channel(clean, "R")), mean(channel(reference, "R")), 0.05 * mean(channel(reference, "R")));
    EXPECT_EQ(channel(clean, "noisy.G"), channel(noisy, "G"));
    EXPECT_EQ(clean.channels.size(), 6);
}

TEST(Adaptive, StopsEachPixelNearTheTarget) {
    const std::string line = "--size=48x24 --filter=box --aov=variance ";
    const auto [image, stats, ignored] = render_cornell(line + "--noise-target=0.03 --min-spp=8 --spp=100000");
    EXPECT_LT(stats.spp, 100000);
    EXPECT_LT(stats.mean_spp, stats.spp / 2);
    EXPECT_EQ(channel(image, "samples")[0], 8) << "the black background needs no more";
    EXPECT_DOUBLE_EQ(mean(channel(image, "samples")), stats.mean_spp);

    const Image reference = render_cornell(line + "--spp=512 --seed=1").image;
    std::vector<float> noise = channel(reference, "G");
    for (size_t i = 0; i < noise.size(); ++i)
        noise[i] = sqr(channel(image, "G")[i] - noise[i]) / max(max(noise[i], sqr(noise[i])), 0.003F);
    EXPECT_LT(std::sqrt(mean(noise)), 0.03);
    EXPECT_NEAR(mean(channel(image, "G")), mean(channel(reference, "G")), 0.02 * mean(channel(reference, "G")));
}

TEST(Adaptive, IsTheSameOnAnyNumberOfThreads) {
    const std::string line = "--noise-target=0.05 --min-spp=4 --spp=100 --aov=samples --threads=";
    expect_identical(render_cornell(line + "1").image, render_cornell(line + "3").image);
}

}  // namespace
}  // namespace glint::test
