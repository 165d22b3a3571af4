// `--stage` and `--z-up`.
#include <fmt/core.h>

#include <algorithm>

#include "edit/save_scene.h"
#include "models.h"
#include "scene/extent.h"
#include "staging/shots.h"

namespace glint::test {
namespace {

using testing::HasSubstr;

const std::string kRedBall =
    R"({"shape": "sphere", "position": [7, 8, 9], "material": {"base_color": [0.8, 0.05, 0.05]}})";

std::string objects(const std::string& entries) { return R"("objects": [)" + entries + "]"; }
std::filesystem::path slide() { return source_dir() / "tests/render/data/slide.gltf"; }
const Camera& camera_of(const Scene& scene) { return scene.cameras.at(scene.active_camera); }

TEST(Stage, IgnoresCamerasLampsFogAndFloors) {
    const Image plain = staged(objects(kRedBall), "--stage").picture();
    EXPECT_GT(patch(plain).x, 4 * patch(plain).y);
    const Staged cluttered = staged(
        objects(kRedBall + R"(, {"shape": "rectangle", "size": 50, "facing": [0, 1, 0], "position": [7, 7, 9]})") + R"(,
        "lights": [{"type": "sun", "intensity": 99}, {"type": "disk", "position": [7, 12, 9], "intensity": 99}],
        "cameras": [{"position": [0, 0, -9], "look_at": [0, 0, -99]}],
        "fog": {"absorption": 9}, "sky": {"type": "color", "color": 0},
        "settings": {"exposure": 9})",
        "--stage", "scene.json");
    EXPECT_LT(length(patch(cluttered.picture()) - patch(plain)), 0.02);
    EXPECT_THAT(cluttered.said, testing::AllOf(HasSubstr("as a lamp"), HasSubstr("as a floor")));
    EXPECT_EQ(cluttered.scene.settings.display, (Display{0, ToneMap::PbrNeutral}));
}

TEST(Stage, SetsAsideAModelsLampAboveItsFloor) {
    const Staged set = staged(objects(kRedBall + R"(,
        {"shape": "rectangle", "size": 50, "facing": [0, 1, 0], "position": [7, 7, 9]},
        {"shape": "rectangle", "position": [9, 11, 9], "material": {"emission_luminance": 99}})"),
                              "--stage");
    EXPECT_FALSE(set.scene.objects[1].visible || set.scene.objects[2].visible);
}

TEST(Stage, KeepsAModelsGlowingParts) {
    const std::string led = R"(, {"shape": "sphere", "radius": 0.1, "position": [7, 9, 9],
                                  "material": {"base_color": 0, "emission_luminance": 1}})";
    EXPECT_TRUE(staged(objects(kRedBall + led), "--stage").scene.objects[1].visible);
}

TEST(Stage, TheGroundTouchesTheModelFillsThePictureAndHoldsAShadow) {
    for (const char* size : {"--size=32x32", "--size=96x32", "--size=32x96"}) {
        const Staged ball = staged(objects(kRedBall), std::string("--stage --aov=object-id ") + size);
        EXPECT_NEAR(ball.scene.objects.back().to_world.origin.y, 7, 1e-3);
        EXPECT_THAT(channel(ball.picture(), "object_id"), testing::Each(testing::Gt(0))) << size;
    }
    const Image image = staged(objects(kRedBall), "--stage").picture();
    EXPECT_LT(patch(image, 20, 27).y, 0.6 * patch(image, 0, 0).y);
    const std::vector<float> alpha = channel(staged(objects(kRedBall), "--stage --transparent").picture(), "A");
    EXPECT_LT(alpha.front(), 0.15);
    EXPECT_GT(alpha[29 * 32 + 20], 0.3);
}

TEST(Stage, AFlatModelShowsItsLitFrontWhicheverWayItFaces) {
    for (const Vec3 front : {Vec3{0, 0, 1}, {0, 0, -1}, {-0.82F, 0, 0.57F}, {1, 0, 0}, {0, 1, 0}}) {
        const std::string card = fmt::format(
            R"({{"shape": "rectangle", "facing": [{}, {}, {}], "material": {{"base_color": 0.5, "specular_weight": 0}}}})",
            front.x, front.y, front.z);
        const Staged shot = staged(objects(card), "--stage");
        EXPECT_GT(dot(camera_of(shot.scene).to_world.z, front), 0.8) << card;
        EXPECT_NEAR(patch(shot.picture()).y, 0.5, 0.1) << card;
    }
}

TEST(Stage, FollowsTheUpAxis) {
    const Vec3 upright = patch(staged(objects(kRedBall), "--stage").picture());
    const Staged turned = staged(objects(kRedBall), "--stage --up=0,0,1");
    EXPECT_NEAR(turned.scene.objects.back().to_world.origin.z, 8, 1e-3);
    EXPECT_LT(length(patch(turned.picture()) - upright), 0.05);
}

TEST(Stage, GuessesThatAnObjOnTheZPlaneIsZUp) {
    const std::string bottle = objects(R"({"shape": "box", "size": [1, 1, 4], "position": [0, 0, 2]})");
    const auto height = [&](const char* line, const char* name) {
        return furthest_along(staged(bottle, line, name).scene, {0, 1, 0});
    };
    EXPECT_EQ(height("--stage", "bottle.obj"), 4);
    EXPECT_EQ(height("--stage --z-up=false", "bottle.obj"), 0.5);
    EXPECT_EQ(height("--stage", "bottle.glb"), 0.5);
    EXPECT_EQ(height("", "bottle.obj"), 0.5);
}

TEST(ZUp, TurnsLightsAndCamerasWithTheModel) {
    const std::string scene = objects(kRedBall) + R"(, "cameras": [{"position": [7, 2, 9], "look_at": [7, 8, 9]}],
        "lights": [{"type": "spot", "position": [9, 2, 12], "look_at": [7, 8, 9], "intensity": 99}])";
    const Staged turned = staged(scene, "--z-up", "scene.json");
    EXPECT_EQ(turned.scene.objects[0].to_world.origin, (Vec3{7, 9, -8}));
    const Vec3 expected = patch(staged(scene, "", "scene.json").picture());
    EXPECT_GT(expected.x, 0.1);
    EXPECT_LT(length(patch(turned.picture()) - expected), 0.01);
}

TEST(ZUp, HoldsThroughAnAnimation) {
    Diagnostics diagnostics;
    ImportCache cache;
    const Shots plain(slide(), options_of("--frame-range=all --fps=2"), diagnostics, cache, false);
    const Shots turned(slide(), options_of("--frame-range=all --fps=2 --z-up"), diagnostics, cache, false);
    for (size_t i = 0; i < plain.size(); ++i) {
        const Bounds before = tight_bounds(plain[i].scene), after = tight_bounds(turned[i].scene);
        EXPECT_EQ(after.high, (Vec3{before.high.x, before.high.z, -before.low.y}));
        EXPECT_EQ(camera_of(turned[i].scene).to_world.origin, (Vec3{0, 4, 0}));
    }
}

TEST(ZUp, ASavedSceneStaysUprightEvenFarFromTheOrigin) {
    const TemporaryFolder folder;
    for (const std::filesystem::path& model : {slide(), source_dir() / "tests/render/data/survey.obj"}) {
        Diagnostics diagnostics;
        const auto corner = [&](const std::filesystem::path& file, const char* line) {
            const Scene scene = load_scene(file, options_of(line), diagnostics);
            return scene.anchor + to_double(tight_bounds(scene).high);
        };
        save_scene(load_scene(model, options_of("--z-up"), diagnostics), folder / "saved.json");
        const Vec3d turned = corner(model, "--z-up");
        EXPECT_NEAR(turned.y, corner(model, "").z, 1e-4);
        EXPECT_LT(length(to_float(corner(folder / "saved.json", "") - turned)), 1e-4);
    }
}

}  // namespace
}  // namespace glint::test
