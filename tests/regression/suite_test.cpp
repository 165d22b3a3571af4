#include <gmock/gmock.h>

#include "base/error.h"
#include "base/files.h"
#include "regression/reports.h"
#include "regression/simulation.h"
#include "support/files.h"

namespace glint {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SuiteFile, Version1IsRead) {
    const auto folder = test::source_dir() / "tests/regression/data";
    const std::vector<SuiteTest> tests = read_suite(folder / "suite-v1.json").tests;
    ASSERT_EQ(tests.size(), 3);
    EXPECT_EQ(tests[0].name, "room");
    EXPECT_EQ(tests[0].scene, folder / "scenes/room.obj");
    EXPECT_EQ(tests[1].reference, folder / "images/lamp_near.exr");
    EXPECT_EQ(std::tuple(tests[0].options.spp, tests[1].options.spp, tests[1].options.size->width),
              std::tuple(4, 16, 8));
    EXPECT_DOUBLE_EQ(tests[0].compare.noise.false_alarm_rate, 0.01);
    EXPECT_EQ(tests[0].compare.noise.tolerance, 0.001);
    EXPECT_TRUE(tests[1].compare.exact);
    EXPECT_EQ(std::tuple(tests[2].compare.metric, tests[2].compare.threshold), std::tuple(Metric::Psnr, 30));
    EXPECT_TRUE(tests[0].owns_reference && !tests[2].owns_reference);
}

TEST(SuiteFile, NullUnsetsWhatTheSuiteSets) {
    const test::TemporaryFolder folder;
    const auto path = folder.write("suite.json", R"({"version": 1, "tolerance": 0.5, "options": {"spp": 4},
        "tests": [{"scene": "a.obj", "tolerance": null, "options": {"spp": null}}, {"scene": "b.obj"}]})");
    const std::vector<SuiteTest> tests = read_suite(path).tests;
    EXPECT_FALSE(tests[0].options.spp);
    EXPECT_EQ(tests[0].compare.noise.tolerance, NoiseSettings().tolerance);
    EXPECT_EQ(tests[1].options.spp, 4);
}

TEST(SuiteFile, MistakesAreNamed) {
    const test::TemporaryFolder folder;
    const auto with_tests = [](const std::string& tests) { return "{\"version\": 1, \"tests\": [\n" + tests + "]}"; };
    const std::pair<std::string, std::string> cases[] = {
        {R"({"version": 2, "new": 1})", "version 2"},
        {with_tests(""), "from 1 to"},
        {with_tests(R"({"scene": "a.obj", "refrence": "a.exr"})"), "did you mean \"reference\""},
        {with_tests(R"({"scene": "a.obj", "options": {"spp": "many"}})"), "suite.json:2"},
        {with_tests(R"({"scene": "a.obj", "options": {"checkpoint": "c"}})"), "no use in a test"},
        {with_tests(R"({"scene": "a.obj", "options": {"device": "cpu"}})"), "--device"},
        {with_tests(R"({"scene": "a.obj", "exact": true, "threshold": 1})"), "choose one"},
        {with_tests(R"({"scene": "a.obj"}, {"scene": "A.ply"})"), "share its files"}};
    for (const auto& [text, message] : cases) {
        const auto path = folder.write("suite.json", text);
        EXPECT_THAT([&] { read_suite(path); }, testing::ThrowsMessage<InputError>(HasSubstr(message))) << text;
    }
}

TEST(SuiteFile, FiltersAndFileNames) {
    EXPECT_TRUE(matches_filter("glass-rough", "rough") && matches_filter("glass-rough", "g*h"));
    EXPECT_TRUE(matches_filter("a[1]", "a[1]"));
    EXPECT_FALSE(matches_filter("glass-rough", "rough*"));
    EXPECT_EQ(file_stem("../up\n"), "_._up_");
}

class Running : public testing::Test {
protected:
    Outcome run(Update update = Update::Nothing) {
        const auto render = [&](const RenderTask&) { return TestRender{simulation.render(++seed)}; };
        result = run_test(entry, {"my suite.json", update, true, folder / "failures", render});
        return result.outcome;
    }

    test::TemporaryFolder folder;
    SuiteTest entry{.name = "room", .reference = folder / "references/room.exr"};
    test::Simulation simulation{test::noisy_ramp};
    uint64_t seed = 0;
    TestResult result;
};

TEST_F(Running, AMissingReferenceFailsAndSaysHowToMakeOne) {
    EXPECT_EQ(run(), Outcome::Failed);
    EXPECT_THAT(result.summary, HasSubstr("glint test 'my suite.json' --update --filter=room"));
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
    entry.owns_reference = false;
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
    std::get<int>(reference.attributes.at("glint/reference/version")) = 2;
    write_image(entry.reference, reference);
    EXPECT_EQ(run(Update::All), Outcome::Error);
    EXPECT_THAT(result.summary, HasSubstr("version 2"));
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

}  // namespace
}  // namespace glint
