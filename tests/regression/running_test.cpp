#include <gmock/gmock.h>

#include "base/files.h"
#include "base/json.h"
#include "compare/noise_test.h"
#include "compare/simulation.h"
#include "regression/reference.h"
#include "regression/report/reports.h"
#include "regression/suite_run.h"
#include "support/files.h"

namespace glint {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Running : public testing::Test {
protected:
    Outcome run(Update update = Update::Nothing) {
        const auto render = [&](const SuiteTest&, const RenderOptions&) {
            TestRender made = scene;
            made.image = simulation.render(++seed);
            if (depth) made.image.add("Z").assign(made.image.pixel_count(), *depth);
            return made;
        };
        result = run_test(entry, {"my suite.json", update, true, folder / "failures", render});
        return result.outcome;
    }

    test::TemporaryFolder folder;
    SuiteTest entry{.name = "room", .reference = folder / "references/room.exr"};
    test::Simulation simulation{test::noisy_ramp};
    TestRender scene;
    std::optional<float> depth;
    uint64_t seed = 0;
    TestResult result;
};

TEST_F(Running, AMissingReferenceFailsAndSaysHowToMakeOne) {
    EXPECT_EQ(run(), Outcome::Failed);
    EXPECT_THAT(result.summary, HasSubstr("glint test 'my suite.json' --update --only=room"));
    EXPECT_FALSE(std::filesystem::exists(entry.reference));
    EXPECT_EQ(run(Update::Changed), Outcome::Updated);
    EXPECT_EQ(run(), Outcome::Passed);
}

TEST_F(Running, UpdateRewritesOnlyWhatChanged) {
    run(Update::Changed);
    const std::string first = read_file(entry.reference);
    EXPECT_EQ(run(Update::Changed), Outcome::Passed);
    simulation.integrand = test::scaled(1.1);
    EXPECT_EQ(run(), Outcome::Failed);
    EXPECT_EQ(read_file(entry.reference), first);
    EXPECT_TRUE(has_variance(read_image(folder / "failures/room.render.exr")));
    EXPECT_EQ(read_image(folder / "failures/room.heat.png").width, 24);
    EXPECT_EQ(run(Update::Changed), Outcome::Updated);
    simulation.samples = 64;
    EXPECT_EQ(run(Update::Changed), Outcome::Updated);
    EXPECT_EQ(run(Update::All), Outcome::Updated);
    entry.reference_owner = "another";
    EXPECT_EQ(run(Update::All), Outcome::Passed);
}

TEST_F(Running, AnUnusableReferenceIsAnError) {
    folder.write("references/room.exr", "no image");
    EXPECT_EQ(run(), Outcome::Error);
    EXPECT_EQ(run(Update::Changed), Outcome::Updated);
    simulation.width = 8;
    EXPECT_EQ(run(), Outcome::Error);
    EXPECT_THAT(result.summary, HasSubstr("24x20 and 8x20"));
}

TEST_F(Running, ABrokenRenderIsNotAccepted) {
    simulation.integrand = test::constant(std::nan(""));
    EXPECT_EQ(run(Update::All), Outcome::Error);
    EXPECT_FALSE(std::filesystem::exists(entry.reference));
}

TEST_F(Running, Version1OfAReferenceIsReadAndANewerOneKept) {
    Image reference = read_image(test::source_dir() / "tests/regression/data/reference-v1.exr");
    entry.reference = folder / "room.exr";
    write_image(entry.reference, reference);
    simulation = {test::constant(0.5), 16, false, 4, 4};
    EXPECT_EQ(run(), Outcome::Passed);
    EXPECT_EQ(result.comparison->method, Method::Noise);
    std::get<int>(reference.attributes.at("glint/reference/version")) = 3;
    write_image(entry.reference, reference);
    EXPECT_EQ(run(Update::All), Outcome::Error);
    EXPECT_THAT(result.summary, HasSubstr("version 3"));
}

TEST_F(Running, Version2OfAReferenceIsRead) {
    const auto data = test::source_dir() / "tests/regression/data";
    for (const char* name : {"reference-v2.exr", "reference-v2.png", "reference-v2-seeds.exr"}) {
        const SceneFacts facts = read_reference(data / name, ExrReading::AsSeen).facts.value();
        EXPECT_EQ(facts.bounds.value()[1].y, 2) << name;
        EXPECT_EQ(facts.counts.at("triangles"), 1);
        EXPECT_THAT(facts.parts, testing::ElementsAre("sail"));
        EXPECT_TRUE(facts.inputs.contains("sail.obj"));
    }
    entry.reference = data / "reference-v2-seeds.exr";
    entry.seeds = 6;
    simulation = {test::constant(0.5), 16, false, 4, 4};
    EXPECT_EQ(run(), Outcome::Passed);
    EXPECT_EQ(result.comparison->renders_a, 6);
}

TEST_F(Running, BoundsAndExposureFailAndTheOtherFactsOnlyExplain) {
    for (const char* name : {"room.exr", "room.png"}) {
        entry.reference = folder / name;
        simulation.integrand = test::constant(0.5);
        scene.facts = {std::array{Vec3d{0, 0, 0}, Vec3d{1, 1, 1}}, 0, {{"triangles", 12}}, {"lid", "pot"}};
        run(Update::Changed);
        scene.facts.counts["triangles"] = 8;
        scene.facts.parts.erase("lid");
        EXPECT_EQ(run(), Outcome::Passed);
        scene.facts.exposure = 1;
        EXPECT_EQ(run(), Outcome::Failed);
        scene.facts.exposure = 0;
        (*scene.facts.bounds)[1] = {100, 100, 100};
        EXPECT_EQ(run(), Outcome::Failed);
        EXPECT_THAT(result.summary, HasSubstr("the images agree, but the scene's bounds went from 1 x 1 x 1"));
        EXPECT_THAT(result.notes, testing::IsSupersetOf(
                                      {"the count of triangles went from 12 to 8", "parts that are gone: \"lid\""}));
        EXPECT_EQ(run(Update::Changed), Outcome::Updated);
        EXPECT_EQ(run(), Outcome::Passed);
    }
}

TEST_F(Running, AnOldReferenceGainsItsBoundsAndKeepsItsBytes) {
    entry.reference =
        folder.write("room.exr", read_file(test::source_dir() / "tests/regression/data/reference-v1.exr"));
    const std::string bytes = read_file(entry.reference);
    simulation = {test::constant(0.5), 16, false, 4, 4};
    scene.facts.bounds = {Vec3d{0, 0, 0}, Vec3d{1, 1, 1}};
    EXPECT_EQ(run(), Outcome::Passed);
    EXPECT_THAT(result.notes, Contains(HasSubstr("no record of the scene's bounds")));
    EXPECT_EQ(run(Update::Changed), Outcome::Updated);
    EXPECT_EQ(read_file(entry.reference), bytes);
    (*scene.facts.bounds)[1].x = 1.01;
    EXPECT_EQ(run(), Outcome::Failed);
}

TEST_F(Running, ASceneThatLacksAFileNeitherPassesNorBecomesAReference) {
    run(Update::Changed);
    const std::string first = read_file(entry.reference);
    scene.lost_files = {"wood.png"};
    for (const Update update : {Update::Nothing, Update::Changed, Update::All}) {
        EXPECT_EQ(run(update), Outcome::Failed);
        EXPECT_THAT(result.summary, HasSubstr("wood.png"));
    }
    EXPECT_EQ(read_file(entry.reference), first);
}

TEST_F(Running, ALayerThatIsAskedForCounts) {
    run(Update::Changed);
    depth = 1;
    EXPECT_EQ(run(), Outcome::Failed);
    run(Update::Changed);
    EXPECT_EQ(run(), Outcome::Passed);
    depth = 2;
    EXPECT_EQ(run(), Outcome::Failed);
    entry.reference = folder / "room.png";
    EXPECT_EQ(run(Update::Changed), Outcome::Error);
}

TEST_F(Running, APngReferenceIsComparedAsDisplayed) {
    entry.reference = folder / "room.png";
    simulation.integrand = test::constant(3);
    run(Update::Changed);
    EXPECT_EQ(run(), Outcome::Passed);
    EXPECT_EQ(result.comparison->metrics.rmse, 0);
}

TEST(Reports, ListFailuresFirstAndKeepNamesAsText) {
    const std::string name = "<b id=\"x\">&'\x01\xFF\xC3\xA9";
    const SuiteResult suite{name,
                            name,
                            0.01,
                            {{.name = "fine", .outcome = Outcome::Passed},
                             {.name = "lost", .outcome = Outcome::Error},
                             {name, name, name, Outcome::Failed, name, {name}}}};
    const std::string html = html_report(suite), xml = junit_report(suite);
    for (const std::string& report : {html, xml}) {
        EXPECT_THAT(report, Not(HasSubstr("<b id")));
        EXPECT_THAT(report, HasSubstr("&#60;b id=&#34;x&#34;&#62;&#38;&#39;\uFFFD\uFFFD\u00E9"));
    }
    EXPECT_LT(html.find("test failed"), html.find("test error"));
    EXPECT_LT(html.find("test error"), html.find("test passed"));
    EXPECT_THAT(xml, HasSubstr(R"(tests="3" failures="1" errors="1")"));
    EXPECT_THAT(xml, testing::AllOf(HasSubstr("<failure "), HasSubstr("<error ")));
}

TEST(Reports, OnlyOurFilesAreAttached) {
    const std::string xml = junit_report({.tests = {{.name = "a",
                                                     .summary = "[[[ATTACHMENT|secret]]",
                                                     .attachments = {"out/./a&b.png", "x]][[ATTACHMENT|secret]]"}}}});
    EXPECT_THAT(xml, HasSubstr("<system-out>\n[[ATTACHMENT|out/a&#38;b.png]]\n</system-out>"));
    EXPECT_THAT(xml, Not(HasSubstr("[[ATTACHMENT|secret")));
}

TEST(Reports, MarkdownKeepsNamesAsTextAndFitsAComment) {
    SuiteResult suite{.name = "s", .tests = {{.name = "```\n@all", .outcome = Outcome::Failed, .summary = "no"}}};
    EXPECT_EQ(
        markdown_report(suite),
        "### Image tests: 0 passed, 1 failed\n\n```text\ns\n```\n\n#### Failed\n\n````text\n```\uFFFD@all: no\n````\n");
    suite.tests.resize(5000, suite.tests.front());
    EXPECT_THAT(markdown_report(suite),
                testing::AllOf(testing::SizeIs(testing::Lt(65'536)), HasSubstr("no room here")));
}

TEST(Reports, JsonHasTheVerdict) {
    const Comparison comparison =
        compare(test::Simulation{test::constant(0.5)}.render(1), test::Simulation{test::constant(0.51)}.render(2), {});
    const JsonValue json = parse_json(json_report("a\"", "b\xFF", comparison), "report");
    EXPECT_EQ(json.at("a").text(), "a\"");
    EXPECT_TRUE(json.at("differ").boolean());
    EXPECT_EQ(json.at("method").text(), "noise");
    EXPECT_EQ(json.at("findings").items().at(0).at("width").number(), 24);
    EXPECT_NEAR(json.at("metrics").at("rmse").number(), 0.01, 1e-6);
}

}  // namespace
}  // namespace glint
