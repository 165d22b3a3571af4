#include <fmt/core.h>

#include "layers/metering.h"
#include "models.h"
#include "staging/shots.h"

namespace glint::test {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;
using testing::Not;

const std::string kBall = R"("objects": [{"shape": "sphere", "material": {"base_color": 0.6}}])";
const std::string kOwnCamera = R"(, "cameras": [{"position": [0, 0, 5], "look_at": [0, 0, 0]}])";

std::string lit_ball(double candela, const char* position = "4, 6, 5") {
    return fmt::format(R"({}, "lights": [{{"type": "point", "position": [{}], "intensity": {}}}])", kBall, position,
                       candela);
}

float shown_middle(const Staged& staged) {
    return to_display(patch(staged.picture()), staged.scene.settings.display).y;
}

TEST(FirstPicture, IsWellExposedUnderAnyLamp) {
    for (const char* position : {"4, 6, 5", "-4, -2, -6", "-6, 3, 1", "0, 0, 0"}) {
        for (const double candela : {1e-3, 3.0, 200.0, 54351.0, 1e9}) {
            const Staged ball = staged(lit_ball(candela, position));
            EXPECT_THAT(shown_middle(ball), AllOf(Gt(0.25), Lt(0.95))) << candela << " at " << position << ball.said;
        }
    }
}

TEST(FirstPicture, DarkPaintStaysDarkUnderAStrongLamp) {
    const Staged ball = staged(R"("objects": [{"shape": "sphere", "material": {"base_color": 0.01}}],
        "lights": [{"type": "point", "position": [4, 6, -2], "intensity": 30000}])" +
                               kOwnCamera);
    EXPECT_LT(ball.scene.settings.display.exposure, -2) << ball.said;
}

TEST(FirstPicture, AScreenDoesNotLightItsOwnBody) {
    const std::string monitor = R"("objects": [{"shape": "box", "size": 2},
        {"shape": "rectangle", "size": 1.5, "position": [0, 0, 1.01], "material": {"emission_luminance": 1}}])";
    EXPECT_EQ(staged(monitor + kOwnCamera).scene.sky.kind, SkyKind::Studio);
}

TEST(FirstPicture, ARoomIsMeteredForWhatComesThroughItsWindow) {
    const auto room = [](const char* lid) {
        std::string walls;
        for (const char* place : {"9, 0, 0", "-9, 0, 0", "0, -9, 0", "0, 0, 9", "0, 0, -9"})
            walls +=
                fmt::format(R"({{"shape": "rectangle", "size": 18.1, "position": [{0}], "facing": [{0}]}},)", place);
        return fmt::format(
                   R"("objects": [{} {{"shape": "rectangle", "size": 18.1, "position": [{}], "facing": [0, 1, 0]}}])",
                   walls, lid) +
               kOwnCamera;
    };
    EXPECT_GT(staged(room("1, 9, 0")).scene.settings.display.exposure, 2);
    EXPECT_THAT(staged(room("0, 9, 0")).said, HasSubstr("no light reaches"));
}

TEST(FirstPicture, ASingleSidedCardIsSeenWhicheverWayItFaces) {
    for (const char* front : {"0, 0, -1", "-1, 0, 0", "0, -1, 0"}) {
        const std::string card = fmt::format(
            R"("objects": [{{"shape": "rectangle", "facing": [{}], "material": {{"base_color": [1, 0, 0], "culls_back": true}}}}])",
            front);
        for (const char* line : {"", "--stage"}) {
            const Vec3 seen = patch(staged(card, line).picture());
            EXPECT_GT(seen.x, max(0.1F, 3 * seen.y)) << front << line;
        }
    }
}

TEST(FirstPicture, AWellLitModelIsLeftAlone) {
    const Staged ball = staged(lit_ball(250));
    EXPECT_EQ(ball.scene.sky.kind, SkyKind::None);
    EXPECT_EQ(ball.scene.settings.display.exposure, 0);
    EXPECT_THAT(ball.said, AllOf(HasSubstr("sky is black"), Not(HasSubstr("metered"))));
}

TEST(FirstPicture, OptionsAndSceneFilesKeepTheirDarkness) {
    EXPECT_THAT(staged(lit_ball(1)).said, HasSubstr("note: the model's own lights leave it dark"));
    EXPECT_EQ(staged(lit_ball(1) + kOwnCamera).scene.sky.kind, SkyKind::Studio);
    EXPECT_EQ(staged(lit_ball(1), "--fov=20 --env-strength=2").scene.sky.strength, 2);
    for (const char* line : {"--sky=none", "--look-from=0,0,5", "--camera=0"})
        EXPECT_EQ(staged(lit_ball(1) + kOwnCamera, line).scene.sky.kind, SkyKind::None) << line;
    EXPECT_EQ(staged(lit_ball(1), "", "scene.json").scene.sky.kind, SkyKind::None);
    EXPECT_EQ(staged(lit_ball(1), "", "scene.xml").scene.sky.kind, SkyKind::None);
}

TEST(FirstPicture, MeteringLeavesLinearValuesAndGivenExposuresAlone) {
    const Staged metered = staged(lit_ball(54351)), given = staged(lit_ball(54351), "--exposure=0");
    EXPECT_LT(metered.scene.settings.display.exposure, -6);
    EXPECT_EQ(given.scene.settings.display.exposure, 0);
    expect_identical(metered.picture(), given.picture());
    EXPECT_EQ(staged(lit_ball(54351), "", "scene.json").scene.settings.display.exposure, 0);
    EXPECT_LT(staged(kBall, "--env-color=100 --look-from=0,0,5").scene.settings.display.exposure, -6);
}

TEST(AutoExposure, UndoesAnyChangeOfBrightnessWhateverTheSampling) {
    const auto stops = [](const std::string& line) {
        return staged(kBall, "--exposure=auto " + line, "scene.json").scene.settings.display.exposure;
    };
    const float plain = stops("--env-color=1");
    EXPECT_NEAR(plain, std::log2(0.18 / 0.3), 0.1);
    EXPECT_NEAR(stops("--env-color=1024"), plain - 10, 0.011);
    EXPECT_NEAR(stops("--env-color=0.0009765625"), plain + 10, 0.011);
    EXPECT_EQ(stops("--env-color=1 --seed=5 --spp=1 --size=500x500 --crop=0,0,1,1 --threads=1"), plain);
    EXPECT_EQ(stops("--sky=none"), 0);
    EXPECT_LT(stops("--env-color=64 --look-from=0,0,5 --look-at=0,0,9"), -6) << "it sees only the sky";
}

TEST(AutoExposure, AFinishedImageIsMeteredWithoutItsBackgroundOrItsLamps) {
    Image image{10, 10};
    for (const char* name : {"R", "G", "B", "A"}) std::fill_n(image.add(name).begin(), 50, name[0] == 'A' ? 1 : 0.72F);
    image.channels[1].values[0] = 1e6F;
    EXPECT_FLOAT_EQ(metered_exposure(take_readings(image)), -2);
}

TEST(AutoExposure, IsOneForAWholeSequence) {
    const auto exposures = [](const std::string& line) {
        Diagnostics diagnostics;
        ImportCache cache;
        const Shots shots(source_dir() / "tests/render/data/slide.gltf",
                          options_of("--exposure=auto --env-color=9 " + line), diagnostics, cache, true);
        std::set<float> all;
        for (size_t i = 0; i < shots.size(); ++i) all.insert(shots[i].scene.settings.display.exposure);
        return all;
    };
    EXPECT_THAT(exposures("--frame-range=all"), testing::ElementsAre(Lt(-2)));
    EXPECT_EQ(exposures("--frame-range=20"), exposures("--frame-range=all"));
    EXPECT_THAT(exposures("--turntable=5"), testing::ElementsAre(Lt(-2)));
    EXPECT_THAT(exposures("--all-cameras"), testing::ElementsAre(Lt(-2)));
}

TEST(FirstPicture, AnUnlitModelKeepsItsColours) {
    const std::string scan = R"("objects": [{"shape": "sphere", "material": {"unlit": true, "base_color": "#c81e1e"}})";
    EXPECT_NEAR(shown_middle(staged(scan + "]")), 30.0 / 255, 1e-3);
    EXPECT_NEAR(shown_middle(staged(scan + "]", "--stage")), 30.0 / 255, 1e-3);
    EXPECT_NEAR(shown_middle(staged(scan + "]", "", "scene.json")), 30.0 / 255, 1e-3);
    EXPECT_EQ(described(scan + R"(], "settings": {"tone_map": "agx"})").settings.display.tone_map, ToneMap::AgX);
    EXPECT_EQ(staged(scan + "]", "--tone-map=agx").scene.settings.display.tone_map, ToneMap::AgX);
    EXPECT_EQ(staged(scan + R"(, {"shape": "box"}])").scene.settings.display.tone_map, ToneMap::AgX);
}

TEST(FirstPicture, ARendererThatGoesOnFromThePilotGivesTheSameBits) {
    Diagnostics diagnostics;
    ImportCache cache;
    const Shots shots(cornell_box(), options_of("--size=16x16 --spp=4"), diagnostics, cache, true);
    const auto [scene, options] = shots[0];
    std::shared_ptr<CompiledScene> started = cache.take_compiled();
    ASSERT_NE(started, nullptr);
    expect_identical(Renderer(open_cpu_device(), std::move(started)).render(scene, options).image,
                     Renderer(open_cpu_device()).render(scene, options).image);
}

}  // namespace
}  // namespace glint::test
