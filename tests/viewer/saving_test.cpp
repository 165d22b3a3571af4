// Saving loses nothing: neither what the file held, nor an edit made outside, nor a file that the scene uses.
#include "base/files.h"
#include "edit/materials.h"
#include "import/scene_file/unresolved.h"
#include "viewer/actions/commands.h"
#include "viewer/sessions.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kBox = R"({"version": 1, "objects": [{"shape": "box"}]})";
constexpr const char* kBall = R"({"version": 1, "objects": [{"shape": "sphere"}]})";

class Saving : public Sessions {
protected:
    void resolve(Resolution resolution) {
        ASSERT_TRUE(kept->save_conflict);
        resolve_conflict(*kept, resolution);
        settle();
    }

    Size size_on_disk(const char* name) const { return {on_disk(name).settings.width, on_disk(name).settings.height}; }
};

TEST_F(Saving, KeepsTheScenesSizeAndSamples) {
    start(folder.write("a.json", R"({"version": 1, "settings": {"width": 3000, "height": 2000, "spp": 900000}})"),
          {.time = 0.01});
    save();
    EXPECT_EQ(size_on_disk("a.json"), (Size{3000, 2000}));
    EXPECT_EQ(on_disk("a.json").settings.spp, 900'000U);

    start(folder.write("b.json", kBox));
    save();
    EXPECT_EQ(size_on_disk("b.json"), (Size{RenderSettings().width, RenderSettings().height}));

    start(folder.write("c.xml", R"(<scene version="3.0.0"><shape type="cube"/><sensor type="perspective">
        <film type="hdrfilm"><integer name="width" value="1280"/><integer name="height" value="720"/></film>
        </sensor></scene>)"));
    save();
    choose(folder / "c.json");
    EXPECT_EQ(size_on_disk("c.json"), (Size{1280, 720}));
}

TEST_F(Saving, AModelTakesThePanesSizeOnce) {
    Session& session = start(folder.write("a.obj", kSquare));
    add_to_scene(session, Addition::Cube);
    save();
    choose(folder / "a.json");
    session.viewport = {20, 20};
    session.document.undo();
    save();
    EXPECT_EQ(size_on_disk("a.json"), (Size{32, 24}));
    EXPECT_FALSE(session.document.modified());
}

TEST_F(Saving, LiveMeteringIsSavedAndNotAppliedTwice) {
    const RenderOptions options{.spp = 2, .env_color = splat(100)};
    const float shown = start(folder.write("a.json", kBox), options, true).exposure();
    EXPECT_LT(shown, -4);
    save();
    EXPECT_EQ(on_disk("a.json").settings.display.exposure, shown);
    EXPECT_EQ(start(folder / "a.json", options, true).exposure(), shown);
}

TEST_F(Saving, AnEditMadeOutsideIsAskedAbout) {
    Session& session = start(folder.write("a.json", kBox));
    add_to_scene(session, Addition::Sun);
    const auto time = fs::last_write_time(folder / "a.json");
    fs::last_write_time(folder.write("a.json", kBall), time);
    for (const Resolution resolution : {Resolution::Cancel, Resolution::Reload}) {
        save_document(session, false, [&] { session.quit = true; });
        settle();
        resolve(resolution);
        EXPECT_EQ(read_file(folder / "a.json"), kBall);
        EXPECT_FALSE(session.quit);
    }
    EXPECT_EQ(session.document.scene()->objects.at(0).shape, Shape::Sphere);
    session.document.undo();

    change_on_disk("a.json", "{half written");
    session.origin.changed_on_disk = false;  // As "Ignore" does.
    save();
    resolve(Resolution::SaveAs);
    choose(folder / "b.json");
    EXPECT_EQ(read_file(folder / "a.json"), "{half written");
    EXPECT_EQ(on_disk("b.json").lights.size(), 1U);

    folder.write("b.json", kBall);
    save_document(session, false, [&] { session.quit = true; });
    settle();
    resolve(Resolution::Overwrite);
    EXPECT_EQ(on_disk("b.json").lights.size(), 1U);
    EXPECT_TRUE(session.quit);
}

TEST_F(Saving, ItsOwnSavesATouchOrARemovalAreNoConflict) {
    Session& session = start(folder.write("a.json", kBox));
    folder.write("a.json", kBox);
    save_document(session, false);
    add_to_scene(session, Addition::Sun);
    save();
    fs::remove(folder / "a.json");
    save();
    EXPECT_FALSE(session.save_conflict || session.document.modified());
    EXPECT_EQ(on_disk("a.json").lights.size(), 1U);
}

TEST_F(Saving, NoFileThatTheSceneUsesIsReplaced) {
    const std::string image = encode_png({1, 1, 3, SampleType::U8, {1, 2, 3}});
    for (const char* name : {"a.png", "undone.png"}) folder.write(name, image);
    fs::create_symlink("a.png", folder / "link.exr");
    folder.write("inner.json", kBall);
    Session& session = start(folder.write("a.json", R"({"version": 1, "objects": [{"model": "inner.json"},
        {"shape": "box", "material": {"base_color": "a.png", "coat_color": "lost.png"}}]})"));
    open_dropped(session, folder / "undone.png");
    run_until([&] { return session.document.modified(); });
    session.document.undo();

    for (const char* name : {"a.png", "link.exr", "undone.png", "LOST.png"}) {
        ask_to_save_image(session);
        EXPECT_EQ(session.file_request->start, folder / "a-2.png");
        EXPECT_TRUE(session.file_request->is_in_use(folder / name)) << name;
        choose(folder / name);
        EXPECT_THAT(last_message(), HasSubstr(std::string(name) + ": cannot write: the scene uses"));
    }
    save_document(session, true);
    EXPECT_FALSE(session.file_request->is_in_use(folder / "a.json"));
    choose(folder / "inner.json");
    EXPECT_EQ(read_file(folder / "inner.json"), kBall);
    for (const char* name : {"a.png", "undone.png"}) EXPECT_EQ(read_file(folder / name), image);
    EXPECT_FALSE(fs::exists(folder / "LOST.png"));
}

TEST_F(Saving, AStagedSceneGoesIntoAnotherFile) {
    Session& session = start(folder.write("a.glint.json", kBox), {.spp = 2, .stage = true});
    save();
    EXPECT_EQ(session.file_request->start, folder / "a-2.glint.json");
    choose(folder / "a.glint.json");
    EXPECT_EQ(read_file(folder / "a.glint.json"), kBox);
    save();
    choose(folder / "b.json");
    reload_scene(session);
    settle();
    EXPECT_EQ(session.document.scene()->objects.size(), 2U) << "one ground";
}

TEST_F(Saving, ACopiedMaterialKeepsItsCullingAndItsLostTexture) {
    Session& session = start(folder.write("a.json", R"({"version": 1,
        "objects": [{"shape": "box", "material": {"culls_back": true, "base_color": "lost.png"}}]})"));
    edit(session, "Copy", [](SceneDraft& draft) { assign_material(draft, {1}, MaterialEditor(draft).copy(0)); });
    save();
    const Scene scene = on_disk("a.json");
    EXPECT_TRUE(scene.materials.at(scene.objects.at(0).material).culls_back);
    EXPECT_TRUE(lost_texture(scene, scene.objects[0].material, Param::BaseColor));
}

}  // namespace
}  // namespace glint::viewer
