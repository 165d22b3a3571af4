// Staging, cameras and the final render, as the interface asks for them.
#include "base/files.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/commands.h"
#include "viewer/actions/final_render.h"
#include "viewer/actions/scene_cameras.h"
#include "viewer/model/builtin_scene.h"
#include "viewer/model/material_library.h"
#include "viewer/sessions.h"
#include "viewer/window/glfw_library.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kShot =
    R"({"version": 2, "objects": [{"model": "pair.obj"}, {"shape": "box", "position": [0, 0, -5]}],
    "lights": [{"type": "disk", "name": "key", "position": [0, 3, 3], "look_at": [0, 0, 0]}],
    "cameras": [{"name": "front", "position": [0, 0, 4], "look_at": [0, 0, 0], "fov_axis": "larger"}],
    "settings": {"width": 16, "height": 12}})";
constexpr NodeId kPair{1}, kLeft{1, 1}, kRight{1, 2}, kBox{2}, kKey{3}, kFront{4};

class Studio : public Sessions {
protected:
    Session& start_shot() {
        folder.write(
            "pair.obj",
            "v -1 -1 0\nv 0 -1 0\nv 1 -1 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\no left\nf 1 2 5 4\no right\nf 2 3 6 5\n");
        return start(folder.write("a.json", kShot));
    }

    /// Until the render thread has answered all that it was asked.
    void await_picks() {
        bool answered = false;
        pick_at(*kept, {}, [&](const std::optional<Pick>&) { answered = true; });
        run_until([&] { return answered; });
    }

    std::vector<NodeId> click(Vec2 position, Click how = Click::Replace) {
        select_at(*kept, position, how);
        await_picks();
        return kept->selection.nodes;
    }

    void press(std::initializer_list<int> keys) {
        for (const int key : keys) {
            run_shortcut(*kept, {key});
            if (kept->manipulation) manipulate(*kept, {}, false);
        }
    }
};

TEST_F(Studio, AClickSelectsTheModelAndThenItsPart) {
    start_shot();
    EXPECT_EQ(click({0.4F, 0.5F}), std::vector{kPair});
    EXPECT_EQ(click({0.4F, 0.5F}), std::vector{kLeft});
    EXPECT_EQ(click({0.6F, 0.5F}, Click::Toggle), (std::vector{kLeft, kRight}));
    EXPECT_EQ(click({0.4F, 0.5F}, Click::Toggle), std::vector{kRight});
}

TEST_F(Studio, ATypedTurnIsOneStepAndACancelledOneIsNone) {
    Session& session = start_shot();
    session.select(kPair);
    press({GLFW_KEY_R, GLFW_KEY_3, GLFW_KEY_5, GLFW_KEY_MINUS, GLFW_KEY_ENTER});
    EXPECT_THAT(scene().origin->text, HasSubstr(R"({"model": "pair.obj", "rotate": [0, -35, 0]})"));
    press({GLFW_KEY_S, GLFW_KEY_0, GLFW_KEY_PERIOD, GLFW_KEY_5, GLFW_KEY_ESCAPE});
    undo(session);
    EXPECT_FALSE(session.document.modified());
    EXPECT_EQ(session.document.undo_name(), "");
}

TEST_F(Studio, ADroppedModelStandsBesideTheProductAndIsWatched) {
    Session& session = start_shot();
    for (const char* name : {"b.obj", "c.obj"}) open_dropped(session, folder.write(name, kTriangle));
    run_until([&] { return triangles() == 18; });
    EXPECT_GT(object_bounds(scene(), scene().objects[3]).low.x, 1);
    EXPECT_EQ(object_bounds(scene(), scene().objects[3]).low.y, -1);
    save();
    change_on_disk("b.obj", kSquare);
    EXPECT_EQ(triangles(), 19U);
}

TEST_F(Studio, ALibraryMaterialGoesToThePartThatItIsDroppedOn) {
    Session& session = start_shot();
    for (uint32_t i = 0; i < library_scene().materials.size(); ++i) {
        apply_material(session, {true, i}, kBox);
        const Material& worn = scene().materials[scene().objects[2].material];
        EXPECT_EQ(worn.name, library_scene().materials[i].name);
        EXPECT_EQ(worn[Param::BaseColor].value, library_scene().materials[i][Param::BaseColor].value);
    }
    apply_material_at(session, {true, 0}, {0.6F, 0.5F});
    await_picks();
    EXPECT_EQ(scene().materials[scene().objects[1].material].name, "Brass");
    EXPECT_NE(scene().objects[0].material, scene().objects[1].material);
}

TEST_F(Studio, OrbitingLeavesTheCameraUntilItIsUpdated) {
    Session& session = start_shot();
    const Camera front = scene().cameras.at(0);
    move_to(session, orbit(session.viewpoint, {0.5F, 0}));
    save();
    EXPECT_EQ(on_disk("a.json").cameras, std::vector{front});

    lock_camera(session, kFront, true);
    update_camera(session, kFront);
    session.select(kFront);
    delete_selection(session);
    EXPECT_EQ(scene().cameras.at(0).to_world, front.to_world);
    lock_camera(session, kFront, false);
    const Affine view = session.document.camera().to_world;
    update_camera(session, kFront);
    EXPECT_LT(length(scene().cameras[0].to_world.z - view.z), 1e-6F);
    EXPECT_EQ(scene().cameras[0].fov_axis, FovAxis::Larger);
    undo(session);
    EXPECT_EQ(session.document.camera(), front) << "the view is that camera's";
}

TEST_F(Studio, ACameraFromTheCommandLineIsSavedAsItWasGiven) {
    start_shot();
    Session& session = start(folder / "a.json", {.spp = 2, .look_from = Vec3d{1, 2, 3}});
    move_to(session, orbit(session.viewpoint, {0.5F, 0}));
    save();
    const Scene saved = on_disk("a.json");
    ASSERT_EQ(saved.cameras.size(), 2);
    EXPECT_EQ(saved.cameras[saved.active_camera].to_world.origin, (Vec3{1, 2, 3}));
}

TEST_F(Studio, ALightFollowsTheViewThatLooksThroughItAndIsAimedAtTheSelection) {
    Session& session = start_shot();
    look_through(session, kKey);
    move_to(session, orbit(session.viewpoint, {kPi / 2, 0}));
    EXPECT_LT(length(scene().objects[3].to_world.origin - Vec3{-3, 3, 0}), 1e-5F);
    press({GLFW_KEY_ESCAPE});
    EXPECT_EQ(session.through, kFront);
    session.select(Selection{{kBox, kKey}});
    press({GLFW_KEY_T});
    EXPECT_EQ(sight_of(scene(), kKey, 1).at, (Vec3d{0, 0, -5}));
}

TEST_F(Studio, LeavingALightOrDeletingItBringsBackTheFreeView) {
    Session& session = start_shot();
    move_to(session, orbit(session.viewpoint, {0.5F, 0}));
    const Camera free_view = session.document.camera();
    session.select(kKey);
    for (const int key : {GLFW_KEY_ESCAPE, GLFW_KEY_DELETE}) {
        press({GLFW_KEY_L});
        move_to(session, orbit(session.viewpoint, {1, 0}));
        EXPECT_NE(session.document.camera(), free_view);
        press({key});
        EXPECT_EQ(session.document.camera(), free_view);
        EXPECT_FALSE(session.through);
    }
}

TEST_F(Studio, OnlyWhatWasMovedLeavesTheMergedTree) {
    Session& session = start({});
    CompiledScene compiled({.movable_objects = true, .merge_until_moved = true});
    const auto instances = [&] {
        compiled.update(scene());
        return compiled.host_view().bvh.instances.size;
    };
    const auto at_first = instances();
    add_to_scene(session, Addition::Sphere);
    apply_material(session, {true, 0}, kBuiltinSubject);
    add_camera_from_view(session);
    EXPECT_EQ(instances(), at_first + 1) << "the sphere, though it has renumbered the lights";
    edit(session, "Move", [](SceneDraft& draft) { move_nodes(draft, std::array{NodeId{2}}, {.origin = {1, 0, 0}}); });
    EXPECT_EQ(instances(), at_first + 2);
}

TEST_F(Studio, TheFinalRenderAsksBeforeItReplacesAndWritesNothingIfCancelled) {
    Session& session = start_shot();
    FinalRender& render = session.final_render;
    open_render_dialog(session);
    const auto run = [&] {
        start_final_render(session);
        settle();
        return read_file(folder.path() / "a.png");
    };
    folder.write("a.png", "mine");
    EXPECT_EQ(run(), "mine");
    EXPECT_THAT(render.outcome, HasSubstr("already there"));
    const std::string image = run();
    EXPECT_EQ(read_image(folder / "a.png").width, 16);

    RenderSettings settings = session.document.settings();
    settings.spp = 1 << 30;
    session.document.edit_settings(settings);
    render.may_replace = true;
    start_final_render(session);
    render.run->cancelled = true;
    run_until([&] { return !render.run; });
    EXPECT_THAT(render.outcome, HasSubstr("Cancelled"));
    EXPECT_EQ(read_file(folder / "a.png"), image);
    EXPECT_FALSE(fs::exists(folder / "a.partial.png"));
}

}  // namespace
}  // namespace glint::viewer
