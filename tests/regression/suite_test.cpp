#include <gmock/gmock.h>

#include "base/error.h"
#include "regression/selection.h"
#include "regression/suite_files.h"
#include "support/files.h"

namespace glint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> names_of(const std::vector<SuiteTest>& tests) {
    std::vector<std::string> names(tests.size());
    std::ranges::transform(tests, names.begin(), &SuiteTest::name);
    return names;
}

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
    EXPECT_EQ(std::tuple(tests[2].compare.plain.metric, tests[2].compare.plain.threshold),
              std::tuple(Metric::Psnr, 30));
    EXPECT_TRUE(tests[0].owns_reference() && !tests[2].owns_reference());
}

TEST(SuiteFile, Version2IsRead) {
    const auto folder = test::source_dir() / "tests/regression/data";
    const std::vector<SuiteTest> tests = read_suite(folder / "suite-v2.json").tests;
    ASSERT_THAT(names_of(tests), ElementsAre("room@0", "room@1", "lamp@near", "lamp@far", "peer", "frame"));
    EXPECT_EQ(std::tuple(tests[1].options.turntable, tests[1].shot), std::tuple(2, 1));
    EXPECT_EQ(std::tuple(tests[2].options.spp, tests[3].options.spp), std::tuple(4, 16));
    EXPECT_EQ(tests[3].reference, folder / "references/lamp@far.png");
    EXPECT_EQ(tests[3].compare.plain.region_threshold, 0.1);
    EXPECT_THAT(tests[4].command.words, ElementsAre("peer", "--seed={seed}", "{scene}", "{output}"));
    EXPECT_EQ(std::tuple(tests[4].seeds, tests[4].command.timeout), std::tuple(12, 60));
    EXPECT_THAT(tests[4].compare.channels, ElementsAre("R", "depth"));
    const PixelLimits& limits = tests[5].compare.pixels;
    EXPECT_EQ(std::tuple(limits.fail, limits.fail_percent, limits.hard_fail), std::tuple(0.004, 1, 0.5));
    EXPECT_EQ(std::tuple(tests[5].seeds, tests[5].reference), std::tuple(1, folder / "references/frame.png"));
}

TEST(SuiteFile, GlobsStandForTheirScenes) {
    const test::TemporaryFolder folder;
    for (const char* name : {"m/b.obj", "m/a.obj", "m/a.ply", "m/.hidden.obj", "m/deep/er/a.obj", "odd[1].obj"})
        folder.write(name, "");
    const auto tests_of = [&](const std::string& entry) {
        return read_suite(folder.write("suite.json", R"({"version": 2, "tests": [{)" + entry + "}]}")).tests;
    };
    EXPECT_THAT(names_of(tests_of(R"("scene": "m/*.obj")")), ElementsAre("a", "b"));
    EXPECT_THAT(names_of(tests_of(R"("scene": "m/**/a.obj", "name": "x")")), ElementsAre("x/a", "x/deep/er/a"));
    EXPECT_THAT(names_of(tests_of(R"("scene": "m/a.*")")), ElementsAre("a.obj", "a.ply"));
    EXPECT_EQ(tests_of(R"("scene": "odd[1].obj")").at(0).problem, "");
    EXPECT_THAT(tests_of(R"("scene": "m/*.glb")").at(0).problem, HasSubstr("no file matches"));
}

TEST(SuiteFile, SelectionsAndShards) {
    const test::TemporaryFolder folder;
    const Suite suite = read_suite(folder.write("suite.json", R"({"version": 2, "tests": [{"scene": "a.obj"},
        {"scene": "ab.obj"}, {"scene": "c.obj", "reference": "a.exr"}, {"scene": "d.obj"}]})"));
    EXPECT_THAT(names_of(select_tests(suite, {.filters = {"a"}})), ElementsAre("a", "ab"));
    EXPECT_THAT(names_of(select_tests(suite, {.names = {"a"}})), ElementsAre("a"));
    EXPECT_THROW(select_tests(suite, {.names = {"b"}}), InputError);
    EXPECT_THAT(names_of(select_tests(suite, {.shard = 0, .shards = 2})), ElementsAre("a", "c", "d"));
    EXPECT_THAT(names_of(select_tests(suite, {.shard = 1, .shards = 2})), ElementsAre("ab"));
    for (const char* name : {"a.exr", "a.exr.json", "old.png", "old.png.json", "README.md"})
        folder.write(std::string("references/") + name, "");
    EXPECT_THAT(unused_references(suite),
                ElementsAre(folder / "references/old.png", folder / "references/old.png.json"));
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
        {R"({"version": 3, "new": 1})", "version 3"},
        {with_tests(R"({"name": "a", "command": "peer -o {output}"})"), "no shell splits them"},
        {with_tests(R"({"name": "a", "command": ["peer", "{output}"]})"), "lacks {seed}"},
        {with_tests(R"({"name": "a", "command": ["peer", "{seed}"]})"), "lacks {output}"},
        {with_tests(R"({"scene": "a.obj", "seeds": 4})"), "that takes 5"},
        {with_tests(R"({"scene": "a.obj", "seeds": 8, "reference": "a.png"})"), "an .exr file"},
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

}  // namespace
}  // namespace glint
