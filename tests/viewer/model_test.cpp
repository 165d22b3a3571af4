// The parts of the viewer that need neither a window nor GL.
#include <gmock/gmock.h>
#include <imgui.h>

#include <random>
#include <set>

#include "base/error.h"
#include "edit/changes.h"
#include "staging/load.h"
#include "support/files.h"
#include "viewer/actions/commands.h"
#include "viewer/model/builtin_scene.h"
#include "viewer/model/material_layout.h"
#include "viewer/window/glfw_library.h"
#include "viewer/window/imgui_input.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

float distance(const Affine& a, const Affine& b) {
    return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z) + length(a.origin - b.origin);
}

Vec3 random_vector(std::mt19937& engine) {
    std::uniform_real_distribution<float> uniform(-1, 1);
    return {uniform(engine), uniform(engine), uniform(engine)};
}

void set_strength(Document& document, float strength) {
    document.edit("Sky", [&](Scene& scene) { scene.sky.strength = strength; });
}

TEST(Document, ADragIsOneStep) {
    Document document;
    for (const float strength : {2.0F, 3.0F}) set_strength(document, strength);
    document.end_gesture();
    set_strength(document, 4);
    document.undo();
    EXPECT_EQ(document.scene()->sky.strength, 3);
    document.undo();
    EXPECT_EQ(document.scene()->sky.strength, 1);
    EXPECT_FALSE(document.modified());
    EXPECT_EQ(document.undo_name(), "");
    document.redo();
    EXPECT_EQ(document.scene()->sky.strength, 3);
    EXPECT_TRUE(document.modified());
    set_strength(document, 5);
    EXPECT_EQ(document.redo_name(), "");
}

TEST(Document, UndoRestoresTheLensAndLeavesTheCameraWhereItIs) {
    Document document;
    document.edit_lens({.fov_degrees = 60});
    set_strength(document, 2);
    const Camera moved{.to_world = translation({1, 2, 3}), .fov_degrees = 70};
    document.move_camera(moved);
    document.undo();
    EXPECT_EQ(document.camera(), moved);
    document.undo();
    EXPECT_EQ(document.camera(), Camera{.to_world = moved.to_world});
}

TEST(Document, SettingsAndTheLensCountAsUnsavedButMovingDoesNot) {
    Document document;
    document.move_camera({.to_world = translation({1, 2, 3})});
    EXPECT_FALSE(document.modified());
    document.edit_settings({.spp = 3});
    EXPECT_TRUE(document.modified());
    document.mark_saved(document.state(), document.scene());
    document.edit_lens({.aperture_radius = 1});
    EXPECT_TRUE(document.modified());
    document.undo();
    EXPECT_FALSE(document.modified());
    document.undo();
    EXPECT_TRUE(document.modified());
}

TEST(Document, HistoryIsBoundedAndAFailedEditLeavesNone) {
    Document document;
    EXPECT_THROW(document.edit("Fail", [](Scene&) { throw InputError("no"); }), InputError);
    EXPECT_EQ(document.undo_name(), "");
    for (size_t i = 0; i < Document::kMostSteps + 10; ++i, document.end_gesture()) set_strength(document, float(i));
    while (!document.undo_name().empty()) document.undo();
    EXPECT_EQ(document.scene()->sky.strength, 9);
}

TEST(Navigation, AnyCameraIsTakenOverWithoutAJump) {
    std::mt19937 engine(1);
    for (int i = 0; i < 200; ++i) {
        const Vec3 up = std::array{Vec3{0, 1, 0}, Vec3{0, 0, 1}, random_vector(engine)}[i % 3];
        const Affine camera =
            look_at(random_vector(engine), random_vector(engine), up) * scaling({i % 2 == 0 ? 1.0F : -1.0F, 1, 1});
        EXPECT_LT(distance(viewpoint_of(camera, 2).to_world(), camera), 1e-3F) << i;
    }
    const Affine down = look_at({0, 5, 0}, {0, 0, 0});
    EXPECT_LT(distance(viewpoint_of(down, 5).to_world(), down), 1e-6F);
}

TEST(Navigation, OrbitFollowsThePointerAndStopsShortOfThePoles) {
    const Viewpoint start{{0, 0, 4}, {0, 0, 0}};
    EXPECT_LT(length(orbit(start, {kPi / 2, 0}).from - Vec3{-4, 0, 0}), 1e-5F);
    const Viewpoint top = orbit(start, {0, 10});
    EXPECT_NEAR(top.from.y, 4, 1e-3);
    EXPECT_GT(top.from.z, 0);
    EXPECT_LT(length(look_around(start, {kPi / 2, 0}).at - Vec3{4, 0, 4}), 1e-5F);
    EXPECT_LT(look_around(start, {0, 0.3F}).at.y, 0);
    EXPECT_EQ(travel(start, {1, 0, -1}), (Viewpoint{{1, 0, 3}, {1, 0, -1}}));
    EXPECT_GT(dolly(start, 0).distance(), 0);
}

TEST(Navigation, FramingShowsEveryCorner) {
    const Bounds bounds{{10, -1, 3}, {14, 0, 4}};
    const Viewpoint framed = frame({{1, 2, 3}, {0, 0, 0}}, bounds, std::tan(radians(20)));
    const Projector projector({.to_world = framed.to_world(), .fov_degrees = 40}, {100, 100});
    float farthest = 0;
    for (int i = 0; i < 8; ++i) {
        const Vec2 offset = *projector.project(bounds.corner(i)) - Vec2{0.5F, 0.5F};
        farthest = max(farthest, std::hypot(offset.x, offset.y));
    }
    EXPECT_GT(farthest, 0.4F);
    EXPECT_LE(farthest, 0.5F);
}

TEST(Navigation, RaysProjectBackToTheirPixel) {
    for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
        const Camera camera{.to_world = look_at({1, 2, 3}, {0, 1, 0}),
                            .projection = projection,
                            .fov_axis = FovAxis::Diagonal,
                            .near_clip = 0.5F};
        const Vec3 point = Projector(camera, {160, 90}).ray({0.2F, 0.9F}).at(3);
        const Vec2 position = *Projector(with_vertical_fov(camera, {160, 90}), {160, 90}).project(point);
        EXPECT_NEAR(position.x, 0.2, 1e-5);
        EXPECT_NEAR(position.y, 0.9, 1e-5);
    }
}

TEST(Editor, HasAControlForEveryParameter) {
    std::set<Param> shown;
    for (uint32_t model = 0; model <= uint32_t(MaterialModel::Blend); ++model) {
        for (const InputGroup& group : input_groups(MaterialModel(model))) {
            std::set<std::string> labels;
            for (const Param param : group.params) {
                shown.insert(param);
                EXPECT_TRUE(labels.insert(input_label(param, group)).second);
            }
        }
    }
    EXPECT_EQ(shown.size(), kParamCount);
    EXPECT_EQ(input_label(Param::SpecularIor, {"Specular"}), "IOR");
}

TEST(Editor, AddedThingsHaveTheirOwnNamesAndLightsFaceTheFocus) {
    Document document;
    const Vec3 focus{1, 2, 3};
    for (int i = 0; i < 3; ++i)
        document.edit("", [&](SceneDraft& draft) { add(draft, Addition::RectangleLight, to_double(focus), 1); });
    const Scene& scene = *document.scene();
    const Object& lamp = scene.objects.at(2);
    EXPECT_EQ(lamp.name, "Rectangle light 3");
    EXPECT_NEAR(dot(normalize(lamp.to_world.z), normalize(focus - lamp.to_world.origin)), 1, 1e-5);
    EXPECT_TRUE(scene.materials[lamp.material].emits());
    EXPECT_GT(object_bounds(scene, lamp).low.y, focus.y + 5) << "the view reaches 5 sizes above its focus";
}

TEST(Editor, ABlendGetsPartsAndAMapGetsTangents) {
    Scene start;
    const Mesh triangle{
        .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .uvs = {{{{0, 0}, {1, 0}, {0, 1}}}}, .triangles = {{0, 1, 2}}};
    start.objects.push_back({.mesh = add_mesh(start, triangle), .material = add_material(start, {})});
    Document document(settle(start), {});
    document.edit("", [](Scene& scene) { set_model(scene, 0, MaterialModel::Blend); });
    const uint32_t blend = document.scene()->objects[0].material;
    const auto [first, second] = document.scene()->materials[blend].blend;
    EXPECT_NE(first, second);
    EXPECT_TRUE(depends_on(*document.scene(), blend, second));
    EXPECT_FALSE(depends_on(*document.scene(), second, blend));

    EXPECT_TRUE(document.scene()->meshes[0]->tangents.empty());
    document.edit("", [index = second](Scene& scene) {
        attach_texture(scene, index, Param::Normal, {.kind = TextureKind::Checker});
    });
    EXPECT_FALSE(document.scene()->textures.at(0).srgb);
    EXPECT_FALSE(document.scene()->meshes[0]->tangents.empty());
}

TEST(Outliner, ListsOpenGroupsOrMatches) {
    Scene crowd;
    add_material(crowd, {});
    for (const char* name : {"leg", "leg", "seat"}) crowd.objects.push_back({name, Shape::Sphere});
    crowd.materials[0].name = "oak";
    crowd.tree = std::make_shared<const SceneTree>(flat_tree(crowd));
    set_origin(crowd, "chair.obj", {});
    const Inventory inventory{std::make_shared<const Scene>(crowd)};
    OutlinerRows rows;
    const auto listed = [&] {
        rows.update(inventory);
        std::string names;
        for (const uint32_t node : rows.nodes()) names += (*crowd.tree)[node].name + " ";
        return names;
    };
    EXPECT_EQ(listed(), "chair leg seat ");
    rows.reveal(*crowd.tree, 3);
    EXPECT_EQ(listed(), "chair leg oak oak seat ");
    rows.set_open(*crowd.tree, 0, false);
    EXPECT_EQ(listed(), "chair ");
    rows.search = "OA";
    EXPECT_EQ(listed(), "chair leg oak oak ");
}

TEST(BuiltinScene, IsAsLargeAsTheBenchmarkNeeds) { EXPECT_GE(triangle_count(builtin_scene()), 100'000U); }

TEST(RenderCommand, GivesBackTheCameraSkyAndSettingsExactly) {
    Scene loaded;
    loaded.cameras = {{.name = "a", .aperture_radius = 1}, {.name = "b", .near_clip = 0.1F}};
    loaded.sky.kind = SkyKind::Studio;
    Scene edited = loaded;
    edited.sky = {.kind = SkyKind::Color, .color = {0.1F, 0.2F, 0.3F}, .strength = 2};
    Shot shot{loaded.cameras[1],
              orbit({{1, 2, 3}, {0.1F, 0, 0}}, {0.3F, 0.1F}),
              {.width = 31, .spp = 7, .seed = 3, .clamp = 5}};
    shot.camera.to_world = shot.viewpoint.to_world();
    shot.camera.aperture_radius = 0.01F;
    shot.settings.display = {0.35F, ToneMap::Srgb};

    const RenderCommand command = render_command(loaded, {}, edited, shot);
    EXPECT_THAT(command.left_out, ElementsAre());
    const RenderOptions options = from_arguments(to_arguments(command.options));
    Diagnostics diagnostics;
    apply_options(loaded, options, diagnostics);
    EXPECT_EQ(choose_camera(loaded, options, diagnostics), shot.camera);
    EXPECT_EQ(loaded.settings, shot.settings);
    EXPECT_EQ(loaded.sky, edited.sky);
}

TEST(RenderCommand, NamesWhatItCannotSayAndQuotesTheFile) {
    Scene edited;
    edited.lights.push_back({});
    edited.sky = {.kind = SkyKind::Daylight, .turbidity = 9};
    EXPECT_THAT(render_command({}, {}, edited, {.viewpoint = {.mirrored = true}}).left_out,
                ElementsAre("camera", "sky", "lights"));
    EXPECT_EQ(command_line("/a b/$(c).obj", {.spp = 2}), "glint render '/a b/$(c).obj' --spp=2 -o render.png");
}

TEST(Preferences, ComeBackAsTheyWereWritten) {
    const test::TemporaryFolder folder;
    EXPECT_EQ(read_preferences(folder / "absent.json"), Preferences{});
    Preferences preferences{.window = {900, 700}, .zoom = 1.1F, .denoiser = Denoising::Off, .low_priority = false};
    for (int i = 0; i < 15; ++i) preferences.remember("/scenes/\"ü\" " + std::to_string(i % 12));
    EXPECT_EQ(preferences.recent_files.size(), Preferences::kMostRecentFiles);
    write_preferences(folder / "new/viewer.json", preferences);
    EXPECT_EQ(read_preferences(folder / "new/viewer.json"), preferences);
}

TEST(Preferences, EachVersionIsReadAndANewerOrDamagedFileRefused) {
    const Preferences old = read_preferences(test::source_dir() / "tests/viewer/preferences-v1.json");
    EXPECT_EQ(old.window, (Size{800, 500}));
    EXPECT_EQ(old.denoiser, Denoising::Off);
    EXPECT_EQ(read_preferences(test::source_dir() / "tests/viewer/preferences-v2.json").guides, Guides::Thirds);
    const test::TemporaryFolder folder;
    const auto reading = [&](const char* text) {
        return [&folder, text] { read_preferences(folder.write("v.json", text)); };
    };
    EXPECT_THAT(reading(R"({"version": 3, "new": 1})"), ThrowsMessage<InputError>(HasSubstr("version")));
    EXPECT_THAT(reading("{\"version\": 1,\n\"zoom\": 0}"), ThrowsMessage<InputError>(HasSubstr("v.json:2")));
    EXPECT_THAT(reading(R"({"version": 1, "zom": 1})"), ThrowsMessage<InputError>(HasSubstr("zoom")));
}

TEST(FileWatcher, ReportsAChangeOnceItHasSettled) {
    const test::TemporaryFolder folder;
    const fs::path file = folder.write("a.obj", "1");
    FileWatcher watcher({file}, fs::file_time_type::max());
    EXPECT_FALSE(watcher.poll());
    for (const char* half_written : {"12", "123"}) {
        folder.write("a.obj", half_written);
        EXPECT_FALSE(watcher.poll());
    }
    EXPECT_TRUE(watcher.poll());
    EXPECT_FALSE(watcher.poll());
    EXPECT_TRUE(FileWatcher({file}, fs::last_write_time(file) - std::chrono::seconds(1)).poll())
        << "written while it was read";
}

TEST(InputQueue, ASlowFrameLosesNoClickOrKey) {
    using Kind = InputEvent::Kind;
    InputQueue queue;
    for (const InputEvent& event :
         {InputEvent{.kind = Kind::Move, .x = 1},
          {.kind = Kind::Move, .x = 5},
          {Kind::Button, 0, true},
          {Kind::Button, 0, false},
          {.kind = Kind::Move, .x = 9},
          {Kind::Key, GLFW_KEY_Y, true, GLFW_MOD_CONTROL | GLFW_MOD_NUM_LOCK, 0, 0, GLFW_KEY_Z}}) {
        queue.push(event);
    }
    const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context(ImGui::CreateContext(), ImGui::DestroyContext);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {16, 16};
    io.Fonts->Build();
    imgui_input::start(io);
    std::vector<std::pair<float, bool>> frames;
    std::optional<KeyPress> key;
    while (!queue.empty()) {
        key = queue.feed(io);
        ImGui::NewFrame();
        frames.emplace_back(io.MousePos.x, io.MouseDown[0]);
        ImGui::EndFrame();
    }
    EXPECT_EQ(frames, (std::vector<std::pair<float, bool>>{{5, false}, {5, true}, {5, false}, {9, false}, {9, false}}));
    EXPECT_EQ(key, (KeyPress{GLFW_KEY_Z, GLFW_MOD_CONTROL}));
    EXPECT_TRUE(io.KeyCtrl && imgui_input::is_held(GLFW_KEY_Y) && imgui_input::was_pressed(ImGuiKey_Y));

    // GLFW gives -1 for a key that it has no name for, and knows more buttons than ImGui.
    queue.push({Kind::Key, GLFW_KEY_UNKNOWN, true});
    queue.push({Kind::Button, GLFW_MOUSE_BUTTON_LAST, true});
    while (!queue.empty()) queue.feed(io);
    ImGui::NewFrame();
    EXPECT_FALSE(ImGui::IsAnyMouseDown());
}

TEST(Commands, NoTwoShareAShortcut) {
    std::set<std::string> seen;
    for (const MenuCommand& command : menu_commands()) {
        EXPECT_TRUE(command.shortcut.key == 0 || seen.insert(shortcut_text(command.shortcut)).second) << command.label;
    }
    EXPECT_TRUE(seen.contains("Ctrl+Shift+Z"));
}

}  // namespace
}  // namespace glint::viewer
