// Options that name nodes, and objects that are hidden from the camera.
#include "models.h"
#include "staging/shots.h"

namespace glint::test {
namespace {

using testing::HasSubstr;

const std::string kSet = R"("objects": [{"group": "product", "position": [2, 0, 0]},
    {"shape": "box", "parent": "product", "position": [1, 0, 0]}, {"shape": "box", "parent": "product", "position": [-1, 0, 0]},
    {"shape": "backdrop", "size": 20}], "lights": [{"type": "point", "position": [0, 5, 5]}],
    "cameras": [{"position": [0, 1, 9], "look_at": [0, 0, 0]}])";

TEST(Nodes, AreHiddenByNamePathOrId) {
    const auto shown = [](const std::string& line) {
        std::string marks;
        for (const Object& object : staged(kSet, line, "a.json").scene.objects) marks += object.visible ? 'o' : '-';
        return marks;
    };
    EXPECT_EQ(shown("--hide=product"), "--o");
    EXPECT_EQ(shown("--hide=/product/box#2"), "o-o");
    EXPECT_EQ(shown("--hide=2 --hide=4"), "-o-");
    EXPECT_FALSE(staged(kSet, "--hide=point", "a.json").scene.lights.at(0).visible);
    EXPECT_TRUE(staged(kSet, "--shadow-catcher=product", "a.json").scene.objects.at(1).shadow_catcher);
    EXPECT_THAT(refusal([&] { shown("--hide=prodcut"); }), HasSubstr(R"(did you mean "product"?)"));
}

TEST(Nodes, ATurntableOfOneLeavesTheCameraLightsAndSetStill) {
    const TemporaryFolder folder;
    Diagnostics diagnostics;
    ImportCache cache;
    const Shots shots(folder.write("a.json", R"({"version": 2, )" + kSet + "}"),
                      options_of("--turntable=4 --turntable-of=product"), diagnostics, cache, false);
    const Scene &still = shots.scene(), turned = shots[1].scene;
    EXPECT_EQ(shots[0].scene.objects, still.objects);
    EXPECT_LT(length(turned.objects[0].to_world.origin - Vec3{2, 0, -1}), 1e-5F);
    EXPECT_EQ(turned.objects[2], still.objects[2]);
    EXPECT_EQ(std::tie(turned.lights, turned.sky), std::tie(still.lights, still.sky));
    EXPECT_EQ(turned.cameras.at(turned.active_camera), still.cameras[0]);
}

TEST(HiddenFromTheCamera, ALampStillLightsAndShowsInAMirror) {
    const auto middle = [](const std::string& material, const char* line) {
        const std::string members = R"("objects": [{"shape": "disk", "radius": 99, "material": )" + material + R"(}],
            "lights": [{"type": "disk", "position": [0, 0, 1], "facing": [0, 0, -1], "visible_to_camera": false}],
            "cameras": [{"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}])";
        return patch(staged(members, std::string("--spp=256 --size=18x18 ") + line, "a.json").picture()).y;
    };
    for (const char* line : {"--light-paths=off", "--light-paths=on"}) {
        // A disk of radiance 1 at the distance of its radius gives an irradiance of pi / 2.
        EXPECT_NEAR(middle(R"({"base_color": 0.8, "specular_weight": 0})", line), 0.4, 0.01) << line;
        EXPECT_NEAR(middle(R"({"base_color": 1, "base_metalness": 1, "specular_roughness": 0})", line), 1, 0.01)
            << line;
    }
}

}  // namespace
}  // namespace glint::test
