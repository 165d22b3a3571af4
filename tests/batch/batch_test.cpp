// `glint batch`: what it renders, what a rerun skips, and which files it may write.
#include "base/files.h"
#include "batch_fixture.h"

namespace glint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Batch, EachImageIsWhatRenderGives) {
    folder_.write("other/bare.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    write_jobs({"", R"("scene": "other/bare.obj")", R"(, "seed": 3, "accel": "glint")", R"(, "seed": 4)",
                R"(, "env-color": 1)"});
    const Outcome outcome = run(batch());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, contents("jobs.results.jsonl"));
    const std::vector<std::string> commands = column(outcome.out, "command");
    ASSERT_EQ(commands.size(), 5);
    for (size_t i = 0; i < commands.size(); ++i) {
        run(glint(commands[i].substr(std::strlen("glint ")) + " -o alone.pfm"));
        EXPECT_TRUE(contents("alone.pfm") == contents(fmt::format("{}.pfm", i))) << commands[i];
    }
}

TEST_F(Batch, ModelsShareOneSetOfOptions) {
    folder_.write("it's #1/box.obj", contents("box.obj"));
    EXPECT_THAT(run(glint("batch box.obj */box.obj -o 'out/{name}.png'")).err, HasSubstr("also written"));
    EXPECT_EQ(run(glint("batch box.obj -o ''")).status, 2);
    EXPECT_THAT(run(glint("batch box.obj")).err, HasSubstr("need an output"));
    const Outcome outcome =
        run(glint("batch */box.obj -o 'out/{folder}/{name}.png' --turntable 2 --size 8x8 --spp 1 --device cpu"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("cornell-box.mtl"));
    EXPECT_TRUE(exists("out/it's #1/box.0001.png"));
    EXPECT_TRUE(exists("out/glint-results.jsonl"));
}

TEST_F(Batch, ARerunRendersOnlyWhatIsMissingOrChanged) {
    const std::string triangle = kTriangle;
    folder_.write("edited.obj", triangle);
    write_jobs({"", "", "", R"("scene": "edited.obj")", R"("scene": "late.obj")"});
    EXPECT_EQ(run(batch()).status, 1);
    remove(folder_ / "1.pfm");
    write_jobs({"", "", R"(, "seed": 1)", R"("scene": "edited.obj")", R"("scene": "late.obj")"});
    folder_.write("edited.obj", triangle + "f 3 2 1\n");
    folder_.write("late.obj", triangle);
    folder_.write("jobs.results.jsonl", contents("jobs.results.jsonl") + R"({"version": 1, "status": "ok", "sce)");
    EXPECT_THAT(column(run(batch("--threads 1")).out), ElementsAre("skipped", "ok", "ok", "ok", "ok"));
    EXPECT_THAT(column(run(batch()).out), AllOf(testing::SizeIs(5), testing::Each("skipped")));
    EXPECT_THAT(column(run(batch("--force")).out), AllOf(testing::SizeIs(5), testing::Each("ok")));
    const std::string jobs = contents("jobs.jsonl");
    EXPECT_EQ(run(batch("--results jobs.jsonl")).status, 2);
    EXPECT_EQ(contents("jobs.jsonl"), jobs);
}

TEST_F(Batch, AFolderGivesItsModelsAndTheirNotes) {
    for (const char* name : {"in/b#1.obj", "in/b#2.obj", "in/deep/a.OBJ", "in/._a.obj", "in/notes.json"}) {
        folder_.write(name, kTriangle);
    }
    const Outcome outcome = run(tiny("in -o 'out/{name}.png' -o 'out/{name}.exr' --turntable 1"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(column(outcome.out, "scene"), ElementsAre("in/b#1.obj", "in/b#2.obj", "in/deep/a.OBJ"));
    EXPECT_TRUE(exists("out/b#1.0000.png") && exists("out/b#2.0000.exr"));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("in/notes.json"), HasSubstr("note: out/a.png: the scene has no camera")));
}

TEST_F(Batch, AFoldersArchivesWithoutModelsAreLeftOut) {
    write_texture("wood.png");
    folder_.write("about.json", R"({"author": "A. Painter"})");
    folder_.write("scene.json", R"({"version": 2, "objects": [{"shape": "box"}]})");
    folder_.write("chair.blend", "BLENDER");
    folder_.write("in/broken.zip", "PK");
    for (const char* words : {"maps.zip wood.png about.json", "model.zip box.obj", "nested.zip in/model.zip",
                              "scene.zip scene.json", "blender.zip chair.blend"}) {
        ASSERT_EQ(run(std::string("python3 -m zipfile -c in/") + words).status, 0);
    }
    const Outcome outcome = run(tiny("in -o 'out/{name}.png'"));
    EXPECT_THAT(column(outcome.out, "scene"),
                ElementsAre("in/blender.zip", "in/broken.zip", "in/model.zip", "in/nested.zip", "in/scene.zip"));
    EXPECT_THAT(column(outcome.out), ElementsAre("failed", "failed", "ok", "ok", "ok"));
    EXPECT_THAT(outcome.err, HasSubstr("note: in/maps.zip: left out"));
    EXPECT_EQ(run(tiny("in/maps.zip -o a.png")).status, 1);
}

TEST_F(Batch, AnOcioConfigurationAndItsTablesAreInputs) {
#ifndef GLINT_HAS_OCIO
    GTEST_SKIP() << "this build has no OpenColorIO";
#endif
    const std::string command = tiny("box.obj -o out/a.png --ocio studio.ocio --ocio-view Film");
    for (const char* name : {"studio.ocio", "film.cube"})
        copy(source_dir() / "tests/looks/data" / name, folder_.path());
    EXPECT_THAT(column(run(command).out), ElementsAre("ok"));
    for (const std::string name : {"studio.ocio", "film.cube"}) {
        EXPECT_THAT(column(run(command).out), ElementsAre("skipped")) << name;
        const std::string edited = contents(name) + "\n";
        folder_.write(name, edited);
        EXPECT_THAT(column(run(command).out), ElementsAre("ok")) << name;
        EXPECT_EQ(
            run(glint("render box.obj -o a.png --size 2x2 --ocio studio.ocio --ocio-view Film --stats " + name)).status,
            2);
        EXPECT_EQ(contents(name), edited);
    }
}

TEST_F(Batch, ATerminalGetsAShortLineForEachJob) {
    const std::string on_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' ";
    const std::string said = run(on_terminal + tiny("box.obj -o a.png </dev/null")).out;
    EXPECT_THAT(said, AllOf(HasSubstr("ok          a.png: 1 spp"), testing::Not(HasSubstr("fingerprint"))));
    EXPECT_THAT(column(contents("glint-results.jsonl")), ElementsAre("ok"));
    EXPECT_THAT(run(on_terminal + tiny("box.obj -o a.png --results - </dev/null")).out, HasSubstr("fingerprint"));
}

TEST_F(Batch, NoJobReplacesOrStandsInForAnothersFile) {
    write_textured_model();
    folder_.write("wood.obj", kTriangle);
    EXPECT_THAT(run(tiny("wood.obj chair.obj -o {name}.png")).err, HasSubstr("chair.obj lacks"));
    write_texture("wood.png");
    const std::string texture = contents("wood.png");
    folder_.write("jobs.jsonl", R"({"scene": "wood.obj", "output": "a#.png", "turntable": 2}
        {"scene": "box.obj", "output": "a1.png"})");
    folder_.write("cameras.jsonl", R"({"scene": "slide.gltf", "output": "{camera}.png", "all-cameras": true}
        {"scene": "box.obj", "output": "far.png"})");
    copy(source_dir() / "tests/render/data/slide.gltf", folder_.path());
    for (const char* words :
         {"wood.obj chair.obj -o {name}.png", "box.obj chair.obj -o {name}.exr --stats {name}.mtl",
          "box.obj -o a.png --stats glint-results.jsonl", "box.obj -o -", "jobs.jsonl", "cameras.jsonl"}) {
        const Outcome outcome = run(tiny(words));
        EXPECT_EQ(outcome.status, 2) << words;
        EXPECT_THAT(outcome.err, HasSubstr("another purpose")) << words;
    }
    EXPECT_EQ(run(tiny("box.obj -o a.png --results wood.png")).status, 2);
    EXPECT_TRUE(contents("wood.png") == texture);
    EXPECT_FALSE(exists("box.exr") || exists("a0.png") || exists("far.png") || exists("glint-results.jsonl"));
}

TEST_F(Batch, ATextureThatComesBackIsRendered) {
    write_textured_model();
    const auto status = [&] { return column(run(tiny("chair.obj -o out/a.png")).out).at(0); };
    for (const char* place : {"unrelated.png", "textures/Wood.png", "wood.png"}) {
        write_texture(place);
        EXPECT_EQ(status(), "ok") << place;
        EXPECT_EQ(status(), "skipped") << place;
    }
}

TEST_F(Batch, InputsOfEqualSizeAndTimeCountByTheirContents) {
    folder_.write("a.obj", kTriangle);
    folder_.write("b.obj", std::string(kTriangle).replace(10, 1, "3"));
    last_write_time(folder_ / "b.obj", last_write_time(folder_ / "a.obj"));
    const auto status = [&] { return column(run(tiny("a.obj -o out/a.png")).out).at(0); };
    EXPECT_EQ(status(), "ok");
    permissions(folder_ / "a.obj", std::filesystem::perms::owner_all);
    EXPECT_EQ(status(), "skipped");
    rename(folder_ / "b.obj", folder_ / "a.obj");
    EXPECT_EQ(status(), "ok");
}

TEST_F(Batch, AMapThatIsNotRenderedDoesNotKeepAJobFromBeingSkipped) {
    write_textured_model();
    write_texture("textures/wood.png");
    write_texture("shade.png");
    folder_.write("chair.mtl", contents("chair.mtl") + "map_Ka shade.png\n");
    for (const char* status : {"ok", "skipped"})
        EXPECT_EQ(column(run(tiny("chair.obj -o out/a.png")).out).at(0), status);
    EXPECT_EQ(run(tiny("chair.obj -o wood.png")).status, 2) << "it would be taken for textures/wood.png";
}

TEST_F(Batch, AModelThatCannotBeReadKeepsItsFiles) {
    write_textured_model();
    folder_.write("chair.obj", contents("chair.obj") + "f 1 2 99\n");
    folder_.write("chair.mtl", "newmtl m\nmap_Kd -bm 1 old wood.png\n");
    write_texture("old wood.png");
    const std::string texture = contents("old wood.png");
    folder_.write("old wood.obj", kTriangle);
    EXPECT_EQ(run(tiny("chair.obj old*.obj -o {name}.png")).status, 2);
    EXPECT_TRUE(contents("old wood.png") == texture);
}

TEST_F(Batch, ADamagedImageIsRenderedAgain) {
    const std::string command = tiny("box.obj -o a.png -o b.pfm");
    run(command);
    const std::string whole = contents("b.pfm");
    folder_.write("b.pfm", std::string(whole).replace(100, 4, "oops"));
    EXPECT_THAT(column(run(command).out), ElementsAre("ok"));
    EXPECT_TRUE(contents("b.pfm") == whole);
    EXPECT_THAT(column(run(command).out), ElementsAre("skipped"));
}

TEST_F(Batch, ResultsNameNoFolderYetServeFromAnother) {
    write_textured_model();
    write_texture("sky.png");
    write_jobs({R"("scene": "chair.obj", "env": "sky.png", "stats": "stats.json")", R"("scene": "absent.obj")", ""});
    run(tiny(shell_word((folder_ / "jobs.jsonl").string())));
    create_directory(folder_ / "elsewhere");
    const Outcome rerun = run("env -C elsewhere " + tiny(shell_word((folder_ / "jobs.jsonl").string())));
    EXPECT_THAT(column(rerun.out), ElementsAre("skipped", "skipped", "failed"));
    EXPECT_THAT(column(rerun.out, "output"), ElementsAre("../0.pfm", "../2.pfm", "../1.pfm"));
    EXPECT_THAT(contents("jobs.results.jsonl"), testing::Not(HasSubstr(folder_.path().filename())));
}

TEST_F(Batch, JobsShareAStream) {
    write_jobs({"", ""});
    folder_.write("log", "earlier\n");
    const Outcome outcome = run(batch("--stats /dev/fd/3 --results - 3>>log"));
    EXPECT_THAT(column(outcome.out), ElementsAre("ok", "ok")) << outcome.err;
    EXPECT_THAT(contents("log"), testing::MatchesRegex("earlier.*rays_per_second.*rays_per_second.*"));
}

}  // namespace
}  // namespace glint::test
