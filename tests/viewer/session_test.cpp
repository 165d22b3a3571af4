// Opening, reloading and saving, with the real threads but no window.
#include <gmock/gmock.h>

#include "device/cpu/cpu_device.h"
#include "emulation/emulation.h"
#include "render/renderer.h"
#include "staging/load.h"
#include "support/files.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/commands.h"
#include "viewer/actions/files.h"
#include "viewer/gl_context.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr const char* kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

class Sessions : public GlTest {
protected:
    Session& start(const fs::path& scene) {
        emulation::reset();
        const ViewerOptions options{.scene = scene, .render = {.spp = 2, .max_bounces = 3, .env_color = Vec3{1, 1, 1}}};
        kept.emplace(options, Preferences{.denoiser = Denoising::Off, .low_priority = false}, open_cpu_device(),
                     bind_worker_context, [] {});
        kept->viewport = {32, 24};
        open_first_scene(*kept);
        settle();
        return *kept;
    }

    /// Does what the frame loop does until the condition holds.
    void run_until(const std::function<bool()>& condition) {
        eventually([&] {
            kept->inbox.deliver();
            kept->pictures.take();
            kept->submit();
            save_image_when_ready(*kept);
            return condition();
        });
    }

    void settle() {
        run_until([&] {
            const bool files_done = !kept->loading && kept->saves_running == 0 && !kept->image_to_save;
            return files_done && kept->picture_is_current() && kept->picture().finished;
        });
    }

    void choose(const fs::path& file) {
        std::exchange(kept->file_request, std::nullopt)->chosen(file);
        settle();
    }

    void change_on_disk(const char* name, const char* text) {
        folder.write(name, text);
        for (int poll = 0; poll < 2; ++poll) watch_files(*kept);
        settle();
    }

    uint64_t triangles() const { return triangle_count(*kept->document.scene()); }
    std::string last_message() const { return kept->messages.empty() ? "" : kept->messages.back().text; }

    test::TemporaryFolder folder;
    std::optional<Session> kept;
};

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
    EXPECT_FALSE(session.selection.is_placed());
    session.document.undo();
    EXPECT_EQ(triangles(), 13U);

    open_scene(session, folder / "a.obj");
    EXPECT_TRUE(session.after_discarding && !session.loading);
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
    write_pixels(folder / "a.png", pixels);
    EXPECT_EQ(read_bitmap(folder / "a.png").bytes, pixels.rgba);
}

TEST_F(Sessions, ClicksSelectAndFocus) {
    Session& session = start(folder.write("a.obj", kSquare));
    move_to(session, {{0.5F, 0.5F, 3}, {0.5F, 0.5F, -1}});
    select_at(session, {0.5F, 0.5F});
    focus_at(session, {0.55F, 0.6F});
    run_until(
        [&] { return session.selection.is_placed() && fabsf(session.document.camera().focus_distance - 3) < 1e-4F; });
    select_at(session, {0, 0});
    run_until([&] { return !session.selection.is_placed(); });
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
