#include "edit/editing.h"

#include <random>

#include "edit/product.h"
#include "scene/extent.h"

namespace glint::test {
namespace {

using enum Param;
using testing::HasSubstr;
using testing::Not;

class Editing : public SceneFile {
protected:
    void start(const std::string& members) {
        folder.write("lamp.gltf", kLampshade);
        scene = settle(open("a.json", R"({"version": 2, )" + members + "}"));
    }
    void edit(const std::function<void(SceneDraft&)>& change) { scene = edited(scene, change); }
    void move(std::string_view word, const AffineD& change, Aiming aim = Aiming::Follows) {
        edit([&](SceneDraft& draft) { move_nodes(draft, std::array{id(word)}, change, aim); });
    }
    NodeId id(std::string_view word) const { return id_of(scene, word); }
    const std::string& text() const { return scene.origin->text; }
    Bounds bounds(std::string_view word) const {
        return tight_bounds(only_objects(scene, contents_of(*scene.tree, find_nodes(*scene.tree, word)).objects));
    }

    Scene scene;
};

double distance(const AffineD& a, const AffineD& b) {
    return length(to_float(a.x - b.x)) + length(to_float(a.y - b.y)) + length(to_float(a.z - b.z)) +
           length(to_float(a.origin - b.origin));
}

TEST(Pose, SurvivesBeingTakenApartAndStaysNearWhatWasTyped) {
    std::mt19937 engine(2);
    std::uniform_real_distribution<double> uniform(-1, 1);
    const auto any = [&] { return Vec3d{uniform(engine), uniform(engine), uniform(engine)}; };
    std::vector<AffineD> maps{turn_about({0, 1, 0}, 90) * turn_about({1, 0, 0}, 57),
                              turn_about({0, 1, 0}, -90),
                              {.y = {0, 0, 0}},
                              {.x = {-1, 0, 0}}};
    while (maps.size() < 200) maps.push_back({any(), any(), any(), any()});
    for (const AffineD& map : maps)
        EXPECT_LT(distance(compose(decompose(map, {.degrees = any() * 400, .scale = any()})), map), 1e-9);
    EXPECT_EQ(tidy(decompose(turn_about({0, 1, 0}, 150)).degrees), (Vec3d{0, 150, 0}));
    EXPECT_EQ(tidy(decompose(turn_about({0, 1, 0}, 20), {.degrees = {0, 370, 0}}).degrees), (Vec3d{0, 380, 0}));
}

TEST_F(Editing, AModelTurnsAsAWholeByOneAngle) {
    start(R"("objects": [{"model": "lamp.gltf", "rotate": [0, 80, 0]}])");
    move("1", turn_about({0, 1, 0}, 35));
    EXPECT_THAT(text(), HasSubstr(R"({"model": "lamp.gltf", "rotate": [0, 115, 0]})"));
}

TEST_F(Editing, APartTurnsAboutItsMiddleAndAPinnedOneFollowsItsModel) {
    start(
        R"("objects": [{"model": "lamp.gltf", "parts": {"#0": {"to_world": [[1, 0, 0, 7], [0, 1, 0, 0], [0, 0, 1, 0]]}}}])");
    move("1", {.origin = {0, 2, 0}});
    EXPECT_THAT(scene.objects[0].to_world.origin, Near(Vec3{7, 2, 0}));
    Pose pose = pose_of(scene, id("/lamp/lamp/shade"));
    EXPECT_EQ(pose.position, (Vec3d{6, 0, 0}));
    pose.degrees.z = 180;
    edit([&](SceneDraft& draft) { set_pose(draft, id("/lamp/lamp/shade"), pose); });
    EXPECT_THAT(bounds("/lamp/lamp/shade").center(), Near(Vec3{7.5F, 2.5F, 0}));
    EXPECT_EQ(pose_of(scene, id("/lamp/lamp/shade")), pose);
}

TEST_F(Editing, IdsStayWhenOthersComeAndGo) {
    start(R"("objects": [{"shape": "box"}, {"shape": "sphere"}], "lights": [{"type": "sun"}], "cameras": [
        {"name": "a", "look_at": [0, 0, 1]}, {"name": "b", "look_at": [0, 0, 1]}], "camera": 1)");
    edit([&](SceneDraft& draft) {
        remove_nodes(draft, std::array{id("box"), id("a")});
        add_model(draft, folder / "lamp.gltf");
    });
    expect_round_trip(scene);
    scene = open(folder / "saved.glint.json");
    for (const auto& [name, number] : {std::pair{"sphere", 2U}, {"sun", 3U}, {"b", 5U}, {"lamp", 6U}})
        EXPECT_EQ(id(name), NodeId{number});
    EXPECT_EQ(scene.cameras.at(scene.active_camera).name, "b");
}

TEST_F(Editing, AnAimedLightStaysAimedAndKeepsItsWords) {
    start(
        R"("lights": [{"type": "disk", "position": [0, 4, 0], "look_at": [0, 1, 0], "temperature": 3200, "intensity": 2}])");
    move("1", {.origin = {3, 0, 0}}, Aiming::Stays);
    EXPECT_THAT(normalize(scene.objects[0].to_world.z), Near(normalize({-1, -1, 0})));
    Lamp lamp = lamp_of(scene, {1});
    lamp.size = {4, 4};
    edit([&](SceneDraft& draft) { set_lamp(draft, {1}, lamp); });
    EXPECT_THAT(text(), testing::AllOf(HasSubstr(R"("temperature": 3200)"), HasSubstr(R"("intensity": 0.5)")));
    for (const LampType type : {LampType::Spot, LampType::Rectangle, LampType::Point, LampType::Sphere}) {
        lamp.type = type;
        edit([&](SceneDraft& draft) { set_lamp(draft, {1}, lamp); });
        EXPECT_FLOAT_EQ(lamp_of(scene, {1}).power, lamp.power);
        EXPECT_EQ(sight_of(scene, {1}, 1).at, (Vec3d{0, 1, 0}));
    }
}

TEST_F(Editing, AHiddenModelHidesAPartThatWasHiddenAndShown) {
    start(R"("objects": [{"model": "lamp.gltf"}])");
    const std::string before = text();
    for (const bool visible : {false, true}) edit([&](SceneDraft& draft) { set_visible(draft, id("shade"), visible); });
    EXPECT_EQ(text(), before);
    edit([&](SceneDraft& draft) { set_visible(draft, {1}, false); });
    EXPECT_TRUE(std::ranges::none_of(scene.objects, &Object::visible));
}

TEST_F(Editing, AVariantOrTimeIsPickedAndAChangedMaterialWaitsForItsOwn) {
    start(R"("objects": [{"model": "lamp.gltf", "materials": {"linen": {"coat_weight": 1}}}])");
    const auto worn = [&] { return scene.materials[scene.objects[0].material]; };
    edit([](SceneDraft& draft) { set_model_option(draft, {1}, "variant", R"("night")"); });
    EXPECT_EQ(worn().name, "ink");
    edit([](SceneDraft& draft) {
        set_model_option(draft, {1}, "variant", "");
        set_model_option(draft, {1}, "time", "1");
    });
    EXPECT_EQ(worn()[CoatWeight].value.x, 1);
    EXPECT_EQ(scene.objects[0].to_world.origin.x, 3);
}

TEST_F(Editing, AModelsMaterialOnAnotherObjectIsStillOneMaterial) {
    start(R"("objects": [{"model": "lamp.gltf"}, {"shape": "box"}])");
    edit([&](SceneDraft& draft) {
        assign_material(draft, {2}, MaterialEditor(draft).name_of(scene.objects[0].material));
    });
    edit([&](SceneDraft& draft) {
        Scene changed = scene;
        changed.materials[scene.objects[0].material].set(FuzzWeight, 1);
        ASSERT_TRUE(take_changes(draft, changed));
    });
    for (const Object& object : scene.objects) EXPECT_EQ(scene.materials[object.material][FuzzWeight].value.x, 1);
    EXPECT_THAT(text(), HasSubstr(R"("like": {"model": "lamp.gltf", "material": "linen"})"));
}

TEST_F(Editing, AnEditReadsNoFileAgainAndKeepsTheVeryMeshes) {
    start(R"("objects": [{"model": "lamp.gltf"}])");
    const auto meshes = scene.meshes;
    std::filesystem::remove(folder / "lamp.gltf");
    move("1", {.origin = {1, 0, 0}});
    EXPECT_EQ(scene.meshes, meshes);
}

TEST_F(Editing, ThingsDropOntoWhatIsBeneathOrOntoTheGround) {
    start(R"("objects": [{"shape": "box", "name": "table", "size": [4, 1, 4], "position": [0, 2, 0]},
        {"shape": "sphere", "name": "above", "position": [0, 9, 0]}, {"shape": "box", "name": "sunk", "position": [1.4, 2.7, 1.4]},
        {"shape": "box", "name": "apart", "position": [9, -5, 0], "rotate": [30, 0, 0]}])");
    edit([&](SceneDraft& draft) { drop_to_floor(draft, std::array{id("above"), id("sunk"), id("apart")}); });
    EXPECT_NEAR(bounds("above").low.y, 2.5, 1e-3);
    EXPECT_NEAR(bounds("sunk").low.y, 2.5, 1e-3);
    EXPECT_NEAR(bounds("apart").low.y, 0, 1e-5);
}

TEST_F(Editing, TheStudioFitsTheProductAndIsFittedAgain) {
    start(R"("objects": [{"shape": "sphere", "radius": 0.01, "position": [5, 3, 1]}])");
    for (int click = 0; click < 2; ++click) edit([](SceneDraft& draft) { add_studio(draft, {9, 3, 1}); });
    ASSERT_EQ(scene.objects.size(), 5);
    EXPECT_NEAR(bounds("Backdrop").low.y, 2.99, 1e-4);
    EXPECT_LT(bounds("Backdrop").low.y, bounds("sphere").low.y);
    EXPECT_GT(bounds("Backdrop").high.x - 5, 3 * (5 - bounds("Backdrop").low.x)) << "the wall is away from the camera";
    for (const char* light : {"Key", "Fill", "Rim"})
        EXPECT_THAT(to_float(sight_of(scene, id(light), 1).at), Near(Vec3{5, 3, 1}));
    EXPECT_EQ(product_nodes(scene), find_nodes(*scene.tree, "sphere"));
}

TEST_F(Editing, AHighlightFallsWhereItIsPut) {
    start(
        R"("objects": [{"shape": "sphere"}], "lights": [{"type": "disk", "position": [0, 5, 0], "look_at": [0, 0, 0]}])");
    const Vec3 point = normalize({1, 0, 1});
    edit([&](SceneDraft& draft) { place_highlight(draft, {2}, 0, point, point + Vec3{0, 0, 9}); });
    EXPECT_THAT(scene.objects[1].to_world.origin, Near(point + Vec3{5, 0, 0}));
    EXPECT_THAT(scene.objects[1].to_world.z, Near(Vec3{-1, 0, 0}));
}

TEST_F(Editing, AFarPositionKeepsItsMillimetres) {
    start(R"("objects": [{"shape": "box", "position": [512345.678, 312.5, 5432109.876]}])");
    move("1", {.origin = {7.77, 0, -3.21}});
    EXPECT_THAT(text(), HasSubstr(R"("position": [512353.448, 312.5, 5432106.666])"));
}

TEST_F(Editing, AFarModelTurnsInPlace) {
    folder.write("far.obj", "v 5000000 0 0\nv 5000002 0 0\nv 5000000 2 0\nf 1 2 3\n");
    start(R"("objects": [{"model": "far.obj"}])");
    move("1", centred_on({5000001, 0, 0}, turn_about({0, 1, 0}, 33.3)));
    EXPECT_LT(length(to_float(scene.anchor + to_double(bounds("1").center()) - Vec3d{5000001, 1, 0})), 1e-3);
    EXPECT_THAT(text(), Not(HasSubstr("matrix")));
}

TEST_F(Editing, ACalibratedCameraKeepsItsLensThroughEachEdit) {
    start(R"("cameras": [{"intrinsics": [[500, 0, 300], [0, 400, 200], [0, 0, 1]], "size": [640, 480],
        "distortion": [0.1, 0, 0, 0], "world_to_camera": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4]]}])");
    Camera lens = scene.cameras[0];
    const Scene opened = scene;
    move("camera", {.origin = {1, 0, 0}});
    lens.to_world.origin = {1, 0, 4};
    EXPECT_EQ(scene.cameras[0], lens);
    EXPECT_THAT(text(), HasSubstr("intrinsics"));

    scene = opened;
    lens.fov_degrees = 20;
    edit([&](SceneDraft& draft) { set_camera(draft, id("camera"), lens, {{1, 0, 4}, {1, 0, 0}}); });
    EXPECT_EQ(scene.cameras[0], lens);
}

TEST_F(Editing, APartsLabelIsItsModels) {
    start(R"("objects": [{"model": "lamp.gltf"}])");
    edit([&](SceneDraft& draft) { set_label(draft, id("bulb"), "lamp"); });
    EXPECT_THAT(scene.origin->classes, testing::ElementsAre("lamp"));
    edit([&](SceneDraft& draft) { set_label(draft, id("bulb"), ""); });
    EXPECT_THAT(text(), Not(HasSubstr("label")));
}

}  // namespace
}  // namespace glint::test
