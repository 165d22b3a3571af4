// Whole renders with light paths and photons.
#include <numeric>

#include "emulation/emulation.h"
#include "image/ties.h"
#include "rendering.h"
#include "resume/merge.h"

namespace glint::test {
namespace {

std::filesystem::path golden(const std::string& name) { return source_dir() / "tests/golden/scenes/lights" / name; }

RenderResult render_pool(const std::string& line, const RenderHooks& hooks = {}) {
    return render(golden("pool.json"), "--max-bounces=8 " + line, hooks);
}

double mean_of(const Image& image, std::string_view name) {
    const std::vector<float>& values = channel(image, name);
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

const std::string kMerging = "--photons --aov=all --spp=80 ";

TEST(LightPaths, ResumedSplitAndCroppedRendersEqualTheWhole) {
    const TemporaryFolder folder;
    const Image whole = render_pool(kMerging).image;
    EXPECT_GT(tied_pixels(whole), 3);

    const std::string resumable = kMerging + "--checkpoint=" + (folder / "state").string();
    render_pool(resumable + " --spp=37");
    for (const uint32_t resumed : {37, 80}) {
        const RenderResult result = render_pool(resumable);
        EXPECT_EQ(result.stats.resumed_spp, resumed);
        expect_identical(result.image, whole);
        EXPECT_EQ(tied_pixels(result.image), tied_pixels(whole));
    }

    write_image(folder / "a.exr", render_pool(kMerging + "--sample-range=0:5").image);
    write_image(folder / "b.exr", render_pool(kMerging + "--sample-range=5:80").image);
    const Image merged = merge_parts({folder / "a.exr", folder / "b.exr"}).image;
    EXPECT_THAT(channel(merged, "G"), testing::Pointwise(testing::FloatNear(1e-5F), channel(whole, "G")));
    EXPECT_EQ(tied_pixels(merged), tied_pixels(whole));
    EXPECT_TRUE(merged.attributes.contains("glint/photons"));

    const Image row = render_pool(kMerging + "--crop=0,9,24,1").image;
    EXPECT_TRUE(std::ranges::equal(channel(row, "G"), std::span(channel(whole, "G")).subspan(size_t{9} * 24, 24)));
}

TEST(LightPaths, SeveralCardsGiveThePictureOfOne) {
    emulation::reset({.devices = 3});
    const std::string line = kMerging + "--spp=2 --device=";
    expect_identical(render_pool(line + "cuda:all").image, render_pool(line + "cuda:1").image);
}

TEST(LightPaths, LayersSumToThePicture) {
    const Image image = render_pool(kMerging + "--light-paths=only").image;
    EXPECT_GT(mean_of(image, "direct.G"), 0);
    EXPECT_GT(mean_of(image, "indirect.G"), 0);
    for (size_t i = 0; i < image.pixel_count(); ++i) {
        float sum = 0;
        for (const char* layer : {"emission.G", "direct.G", "indirect.G"}) sum += channel(image, layer)[i];
        ASSERT_NEAR(sum, channel(image, "G")[i], 1e-5F * (1 + sum));
    }
}

TEST(LightPaths, AdaptiveSamplingKeepsTheCaustics) {
    const auto with = [](const std::string& line) { return render(golden("caustics.json"), "--spp=256 " + line); };
    const RenderResult adaptive = with("--noise-target=0.05");
    const double whole = mean_of(with("").image, "G");
    EXPECT_LT(adaptive.stats.mean_spp, 230);
    EXPECT_NEAR(mean_of(adaptive.image, "G"), whole, 0.02 * whole);
    EXPECT_LT(mean_of(with("--light-paths=off").image, "G"), 0.8 * whole);
}

TEST(LightPaths, TheHeaderBoundsHowFarPixelsShareTheirNoise) {
    const TemporaryFolder folder;
    const auto file = folder.write("smoke.json", R"({"version": 1, "lights": [{"type": "point", "position": [0, 2, 1]}],
        "objects": [{"shape": "sphere", "material": {"model": "boundary", "interior": {"scattering": 6}}}]})");
    constexpr int kRuns = 60;
    double sum = 0, squares = 0, independent = 0, ties = 0;
    for (int seed = 0; seed < kRuns; ++seed) {
        const Image image = render(file,
                                   "--max-bounces=64 --light-paths=only --aov=variance --look-from=0,0,4 "
                                   "--look-at=0,0,0 --size=16x16 --seed=" +
                                       std::to_string(seed))
                                .image;
        sum += mean_of(image, "G");
        squares += std::pow(mean_of(image, "G"), 2);
        independent += mean_of(image, "variance.G") / 8 / double(image.pixel_count()) / kRuns;
        ties += tied_pixels(image) / kRuns;
    }
    const double ratio = (squares - sum * sum / kRuns) / (kRuns - 1) / independent;
    EXPECT_GT(ratio, 2);
    EXPECT_LT(ratio, 1.3 * ties);
}

TEST(Photons, AreSuggestedOnceWhereLightIsMissedAndThenRecorded) {
    std::vector<std::string> notes;
    const RenderHooks hooks{.note = [&](const std::string& text) { notes.push_back(text); }};
    EXPECT_FALSE(render_pool("", hooks).image.attributes.contains("glint/photons"));
    EXPECT_TRUE(render_pool("--photons", hooks).image.attributes.contains("glint/photons"));
    render_cornell("", hooks);
    EXPECT_THAT(notes, testing::ElementsAre(testing::HasSubstr("--photons")));
}

}  // namespace
}  // namespace glint::test
