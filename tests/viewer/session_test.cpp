// Opening, reloading and staging.
#include "render/renderer.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/commands.h"
#include "viewer/sessions.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST_F(Sessions, ABadFileIsReportedAndChangesNothing) {
    Session& session = start(folder.write("good.obj", kTriangle));
    const auto scene = session.document.scene();
    open_dropped(session, folder.write("bad.obj", "v 0 0 0\nf 1 2 9\n"));
    settle();
    EXPECT_THAT(last_message(), HasSubstr("bad.obj:2"));
    change_on_disk("good.obj", "f 1 2 3\n");
    EXPECT_THAT(last_message(), HasSubstr("good.obj"));
    open_dropped(session, folder.write("sky.hdr", "not an image"));
    run_until([&] { return last_message().find("sky.hdr") != std::string::npos; });
    EXPECT_EQ(session.document.scene(), scene);

    change_on_disk("good.obj", kSquare);
    EXPECT_EQ(triangles(), 2U);
    EXPECT_EQ(session.messages.size(), 1U) << "the errors are gone";
}

TEST_F(Sessions, ABadFirstFileLeavesTheBuiltInScene) {
    const Session& session = start(folder / "missing.obj");
    EXPECT_THAT(last_message(), HasSubstr("missing.obj"));
    EXPECT_GT(triangles(), 100'000U);
    EXPECT_TRUE(session.first_error);
}

TEST_F(Sessions, ReloadKeepsTheViewAndNeverLosesEdits) {
    Session& session = start(folder.write("a.obj", kTriangle));
    move_to(session, orbit(session.viewpoint, {0.4F, 0}));
    const Camera camera = session.document.camera();
    add_to_scene(session, Addition::Cube);
    change_on_disk("a.obj", kSquare);
    EXPECT_TRUE(session.origin.changed_on_disk);
    EXPECT_EQ(triangles(), 13U);

    reload_scene(session);
    settle();
    EXPECT_EQ(triangles(), 2U);
    EXPECT_EQ(session.document.camera(), camera);
    EXPECT_TRUE(session.selection.nodes.empty());
    session.document.undo();
    EXPECT_EQ(triangles(), 13U);

    open_scene(session, folder / "a.obj");
    EXPECT_TRUE(session.after_discarding && !session.loading);
}

TEST_F(Sessions, ReloadKeepsEachEditedSettingThatTheFileHasNotChanged) {
    Session& session = start(folder.write("a.json", R"({"version": 1, "settings": {"seed": 1}})"));
    RenderSettings settings = session.document.settings();
    settings.seed = 2;
    settings.clamp = 9;
    session.document.edit_settings(settings);
    change_on_disk("a.json", R"({"version": 1, "settings": {"seed": 33}})");
    EXPECT_EQ(session.document.settings().seed, 33U);
    EXPECT_EQ(session.document.settings().clamp, 9);
    EXPECT_TRUE(session.document.modified());
}

TEST_F(Sessions, ALostTextureShowsOnceItIsBack) {
    const Session& session = start(folder.write(
        "a.json", R"({"version": 1, "objects": [{"shape": "box", "material": {"base_color": "a.ppm"}}]})"));
    change_on_disk("a.ppm", kImage);
    EXPECT_TRUE(session.document.scene()->materials.at(0)[Param::BaseColor].textured());
}

TEST_F(Sessions, AnEditMadeWhileAnotherSceneLoadsIsAskedAbout) {
    Session& session = start(folder.write("a.obj", kTriangle));
    open_scene(session, folder.write("b.obj", kSquare));
    add_to_scene(session, Addition::Cube);
    settle();
    EXPECT_EQ(triangles(), 13U);
    std::exchange(session.after_discarding, nullptr)();
    EXPECT_EQ(triangles(), 2U);
}

TEST_F(Sessions, OffersTheFolderOfATextureThatWasLeftOut) {
    folder.write("private/a.ppm", kImage);
    folder.write("model/a.mtl", "newmtl paint\nmap_Kd ../private/a.ppm\n");
    Session& session = start(folder.write("model/a.obj", std::string("mtllib a.mtl\nusemtl paint\n") + kTriangle));
    const auto color = [&] { return session.document.scene()->materials.at(0)[Param::BaseColor]; };
    const fs::path outside = fs::canonical(folder / "private");
    EXPECT_FALSE(color().textured());
    ASSERT_THAT(session.folder_offer.files, testing::ElementsAre(outside / "a.ppm"));

    session.document.edit("Tint", [](Scene& scene) { scene.materials[0].set(Param::BaseColor, 0.25F); });
    session.folder_offer.allow(outside);
    save_document(session, false, std::exchange(session.after_discarding, nullptr));
    choose(folder / "saved.json");
    EXPECT_TRUE(color().textured());
    EXPECT_EQ(color().value.x, 0.25F);
    EXPECT_TRUE(session.folder_offer.files.empty());

    save_document(session, false);
    settle();
    const Scene& scene = *session.document.scene();
    EXPECT_THAT(command_line("a.obj", render_command(scene, session.origin.options, scene, session.shot()).options),
                HasSubstr("--allow-path=" + outside.string()));
    open_scene(session, folder / "model/a.obj");
    settle();
    EXPECT_FALSE(color().textured()) << "the folder was allowed for that scene";
}

TEST_F(Sessions, OffersTheFolderOfAFileThatWasRefused) {
    const fs::path outside = fs::canonical(folder.write("private/a.mtl", "newmtl paint\n"));
    Session& session = start(folder.write("model/a.obj", std::string("mtllib ../private/a.mtl\n") + kTriangle));
    EXPECT_THAT(last_message(), HasSubstr("--allow-path"));
    ASSERT_THAT(session.folder_offer.files, testing::ElementsAre(outside));
    session.folder_offer.allow(outside.parent_path());
    settle();
    EXPECT_EQ(triangles(), 1U);
    EXPECT_TRUE(session.messages.empty() && session.folder_offer.files.empty());
}

TEST_F(Sessions, StageAndZUpAreToggledAndKeepEditedSettings) {
    Session& session = start(folder.write("a.obj", "v 0 0 1\nv 1 0 1\nv 0 1 5\nf 1 2 3\n"));
    const auto toggle = [&](const char* label) {
        const MenuCommand& command = *std::ranges::find(menu_commands(), label, &MenuCommand::label);
        command.run(session);
        settle();
        return command.checked(session);
    };
    RenderSettings settings = session.document.settings();
    settings.seed = 5;
    session.document.edit_settings(settings);
    EXPECT_TRUE(toggle("Z up"));
    EXPECT_EQ(scene_bounds(*session.document.scene()).high.y, 5);
    EXPECT_TRUE(toggle("Stage"));
    EXPECT_EQ(session.document.scene()->objects.size(), 2U);
    settings = session.document.settings();
    settings.transparent_background = true;
    session.document.end_gesture();
    session.document.edit_settings(settings);
    EXPECT_TRUE(session.document.scene()->objects.back().shadow_catcher);
    session.document.undo();
    EXPECT_FALSE(session.document.scene()->objects.back().shadow_catcher);
    EXPECT_FALSE(toggle("Stage"));
    EXPECT_FALSE(toggle("Z up"));
    EXPECT_EQ(scene_bounds(*session.document.scene()).high, (Vec3{1, 1, 5}));
    EXPECT_EQ(session.document.settings().seed, 5U);

    add_to_scene(session, Addition::Cube);
    EXPECT_FALSE(toggle("Stage"));
    EXPECT_TRUE(session.after_discarding);
}

TEST_F(Sessions, TheCommandRepeatsWhatStagingChose) {
    folder.write("a.mtl", "newmtl dim\nKd 0.5 0.5 0.5\nKe 0 0 0.0001\n");
    const fs::path file = folder.write("a.obj", std::string("mtllib a.mtl\nusemtl dim\n") + kSquare);
    for (const bool stage : {false, true}) {
        Session& session = start(file, {.spp = 2, .max_bounces = 3, .stage = stage, .auto_exposure = true});
        const Scene& shown = *session.document.scene();
        ASSERT_EQ(shown.sky.kind, SkyKind::Studio);
        move_to(session, orbit(session.viewpoint, {0.4F, 0}));
        const RenderCommand command = render_command(shown, session.origin.options, shown, session.shot());
        EXPECT_THAT(command.left_out, testing::IsEmpty());
        Diagnostics diagnostics;
        const Scene rendered = load_scene(file, command.options, diagnostics);
        EXPECT_EQ(rendered.sky, shown.sky);
        const auto as_seen = [](const Scene& scene, Object object) {
            const Material& material = scene.materials[std::exchange(object.material, 0)];
            return std::pair(object, material);
        };
        ASSERT_EQ(rendered.objects.size(), shown.objects.size());
        for (size_t i = 0; i < shown.objects.size(); ++i)
            EXPECT_EQ(as_seen(rendered, rendered.objects[i]), as_seen(shown, shown.objects[i]));
        EXPECT_EQ(rendered.settings.display, shown.settings.display);
        EXPECT_EQ(rendered.cameras.at(rendered.active_camera).to_world, session.document.camera().to_world);
    }
}

TEST_F(Sessions, AMeteredExposureIsMeteredOnceAndEndsWithAnEdit) {
    const RenderOptions options{.spp = 2, .env_color = splat(1000), .auto_exposure = true};
    Session& session = start(folder.write("a.obj", kSquare), options, true);
    const float metered = session.document.settings().display.exposure;
    EXPECT_NEAR(metered, -10, 3);
    EXPECT_EQ(session.exposure(), metered);
    std::ranges::find(menu_commands(), "Brighter", &MenuCommand::label)->run(session);
    EXPECT_EQ(session.exposure(), metered + 0.5F);
    EXPECT_FALSE(session.document.settings().auto_exposure);
}

TEST_F(Sessions, AFarSceneKeepsItsViewOverAReloadAndInTheCommand) {
    Session& session = start(folder.write("a.obj", "v 5e6 0 0\nv 5000001 0 0\nv 5e6 1 0\nf 1 2 3\n"));
    move_to(session, {.from = from_anchor({5000000.125, 0.5, 3}, session.document.scene()->anchor)});
    const Vec3d anchor = session.document.scene()->anchor;
    folder.write("a.obj", "v 5000040 0 0\nv 5000041 0 0\nv 5000040 1 0\nf 1 2 3\n");
    reload_scene(session);
    settle();
    const Scene& scene = *session.document.scene();
    EXPECT_NE(scene.anchor, anchor);
    const RenderOptions options = render_command(scene, {}, scene, session.shot()).options;
    EXPECT_THAT(command_line("a.obj", options), HasSubstr("--look-from=5000000.125,0.5,3 "));
}

TEST_F(Sessions, OnlyTheLastOfSeveralOpensCounts) {
    Session& session = start(folder.write("a.obj", kTriangle));
    open_scene(session, folder / "missing.obj");
    open_scene(session, folder.write("b.obj", kSquare));
    settle();
    EXPECT_EQ(triangles(), 2U);
    EXPECT_EQ(last_message(), "");
    EXPECT_EQ(session.preferences.recent_files, (std::vector{folder / "b.obj", folder / "a.obj"}));
}

TEST_F(Sessions, RenderGivesTheSamePictureFromTheSavedScene) {
    Session& session = start(folder.write("a.obj", kSquare));
    Image sky{4, 2};
    for (const char* name : {"R", "G", "B"}) sky.add(name) = {1, 2, 0.5F, 0, 0.1F, 0.1F, 0.2F, 0.3F};
    write_image(folder / "sky.exr", sky);
    open_dropped(session, folder / "sky.exr");
    run_until([&] { return session.document.scene()->sky.kind == SkyKind::Map; });
    for (const Addition addition : {Addition::Sphere, Addition::SpotLight, Addition::DiskLight})
        add_to_scene(session, addition);
    session.document.edit("Edit", [](Scene& scene) {
        attach_texture(scene, scene.objects[0].material, Param::BaseColor, {.kind = TextureKind::Noise});
        scene.materials[scene.objects[1].material].set(Param::CoatWeight, 1);
        scene.objects[0].to_world = rotation({0, 1, 0}, 0.2F);
        scene.fog = Medium{.scattering = splat(0.05F)};
    });
    move_to(session, orbit(session.viewpoint, {0.3F, 0.1F}));
    settle();

    ask_to_save_image(session);
    choose(folder / "shown.exr");
    save_document(session, false);
    choose(folder / "edited.glint.json");
    EXPECT_FALSE(session.document.modified());
    for (int poll = 0; poll < 2; ++poll) watch_files(session);
    EXPECT_FALSE(session.loading) << "its own save is no reason to reload";

    Diagnostics diagnostics;
    const Image rendered =
        Renderer(open_cpu_device()).render(load_scene(folder / "edited.glint.json", {}, diagnostics), {}).image;
    EXPECT_THAT(read_image(folder / "shown.exr").find("G")->values,
                testing::Pointwise(testing::FloatNear(1e-4F), rendered.find("G")->values));
}

TEST_F(Sessions, AFailedSaveSaysSoAndKeepsTheEdits) {
    Session& session = start(folder.write("a.obj", kTriangle));
    add_to_scene(session, Addition::Sphere);
    bool went_on = false;
    save_document(session, false, [&] { went_on = true; });
    choose(folder / "a.obj/under-a-file.glint.json");
    EXPECT_EQ(session.messages.back().kind, Message::Kind::Error);
    EXPECT_TRUE(session.document.modified());
    EXPECT_FALSE(went_on);
}

TEST_F(Sessions, APngHoldsExactlyThePixelsGiven) {
    Pixels pixels{{256, 2}, {}};
    for (int i = 0; i < 512; ++i)
        pixels.rgba.insert(pixels.rgba.end(), {uint8_t(i), uint8_t(i * 7), 0, uint8_t(i < 256 ? 255 : i | 1)});
    write_pixels(folder / "a.png", pixels, true);
    EXPECT_EQ(read_bitmap(folder / "a.png").bytes, pixels.rgba);
}

TEST_F(Sessions, ClicksSelectAndFocus) {
    Session& session = start(folder.write("a.obj", kSquare));
    move_to(session, {{0.5F, 0.5F, 3}, {0.5F, 0.5F, -1}});
    select_at(session, {0.5F, 0.5F});
    focus_at(session, {0.55F, 0.6F});
    run_until([&] {
        return !session.selection.nodes.empty() && fabsf(session.document.camera().focus_distance - 3) < 1e-4F;
    });
    select_at(session, {0, 0});
    run_until([&] { return session.selection.nodes.empty(); });
}

TEST_F(Sessions, SwitchesDeviceAndKeepsTheOldOneIfThatFails) {
    Session& session = start(folder.write("a.obj", kSquare));
    switch_device(session, {.device = DeviceChoice{DeviceChoice::Kind::Cuda, {5}}});
    run_until([&] { return last_message().find("cuda:5") != std::string::npos; });
    EXPECT_EQ(session.status.device_id, "cpu");
    switch_device(session, {.device = DeviceChoice{DeviceChoice::Kind::Cuda}});
    run_until([&] { return session.status.device_id == "cuda:0" && session.status.samples == 2; });
    EXPECT_TRUE(session.status.transfer.interop);
    switch_device(session, {.device = DeviceChoice{DeviceChoice::Kind::Cpu}});
    run_until([&] { return session.status.device_id == "cpu" && session.status.samples == 2; });
    EXPECT_EQ(emulation::live_resources(), 0U);
}

TEST_F(Sessions, AStreamOfChangesStillShowsPictures) {
    Session& session = start(folder.write("a.obj", kSquare));
    const uint64_t first = session.picture().revision;
    int pictures = 0;
    run_until([&, shown = first]() mutable {
        move_to(session, orbit(session.viewpoint, {0.01F, 0}));
        session.viewport = {20 + uint32_t(session.revision % 50), 24};
        pictures += std::exchange(shown, session.picture().revision) != session.picture().revision ? 1 : 0;
        return pictures == 10;
    });
    settle();
    EXPECT_EQ(session.picture().texture.size(), session.viewport);
    EXPECT_FALSE(session.first_error);
}

}  // namespace
}  // namespace glint::viewer
