// Reading job files and results files.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "base/files.h"
#include "batch/job_list.h"
#include "batch/preflight.h"
#include "support/files.h"

namespace glint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path data() { return source_dir() / "tests/batch/data"; }

std::vector<Job> jobs_of(const std::filesystem::path& input, const JobDefaults& defaults = {}) {
    Diagnostics diagnostics;
    return read_jobs({input}, defaults, diagnostics);
}

TEST(JobFile, ReadsVersion1) {
    const std::vector<Job> jobs = jobs_of(data() / "version-1.jsonl", {.options = {.spp = 8}});
    ASSERT_EQ(jobs.size(), 2);
    EXPECT_EQ(jobs[0].scene, data() / "models/chair.obj");
    EXPECT_THAT(jobs[0].outputs, ElementsAre(data() / "images/chair.png"));
    EXPECT_THAT(jobs[0].options, ElementsAre("--size=64x32", "--spp=8"));
    EXPECT_EQ(jobs[1].id, "chair-depth");
    EXPECT_EQ(jobs[1].timeout_seconds, 60);
    EXPECT_THAT(jobs[1].options,
                ElementsAre("--size=64x32", "--spp=4", "--env=" + (data() / "sky.hdr").string(), "--aov=depth"));
}

TEST(ResultsFile, ReadsVersions1And2) {
    for (const char* name : {"version-1.results.jsonl", "version-2.results.jsonl"}) {
        const Journal journal(data() / name);
        const auto earlier =
            journal.finished({"", "/models/chair.obj", {"/images/chair.png"}, {"--spp=4", "--threads=3"}});
        EXPECT_TRUE(earlier && !earlier->inputs_in_doubt) << name;
        EXPECT_FALSE(journal.finished({"", "/models/chair.obj", {"/images/chair.png"}, {"--spp=5"}}));
        EXPECT_FALSE(journal.finished({"", "/models/lost.obj", {"/images/lost.png"}}));
    }
}

TEST(JobFile, NullUnsetsWhatTheHeaderOrTheCommandLineSets) {
    const TemporaryFolder folder;
    const auto file = folder.write("jobs.jsonl", R"({"version": 1, "seed": 3, "timeout": 9, "aov": ["depth"]}
        {"scene": "a.obj", "seed": null, "spp": null, "timeout": null, "aov": null, "env": null}
        {"scene": "b.obj"})");
    const std::vector<Job> jobs = jobs_of(file, {{.spp = 8, .env = "/sky.hdr"}, {"{name}.exr"}});
    EXPECT_THAT(jobs[0].options, ElementsAre());
    EXPECT_EQ(jobs[0].timeout_seconds, 0);
    EXPECT_THAT(jobs[1].options, ElementsAre("--spp=8", "--seed=3", "--env=/sky.hdr", "--aov=depth"));
}

TEST(JobFile, LongNumbersKeepEveryDigit) {
    const TemporaryFolder folder;
    for (const std::string id : {"17", "9007199254740993", "123456789012345678901234567890"}) {
        const std::string line =
            fmt::format(R"({{"id": {0}, "camera": {0}, "scene": "a.obj", "output": "a.png"}})", id);
        const Job job = jobs_of(folder.write("jobs.jsonl", line)).at(0);
        EXPECT_EQ(job.id, id);
        EXPECT_THAT(job.options, ElementsAre("--camera=" + id));
    }
}

TEST(JobFile, NamesStayWhereThePatternPutsThem) {
    const TemporaryFolder folder;
    const auto file =
        folder.write("home/{name}/jobs.jsonl", R"({"version": 1, "output": ["{folder}/{name}/a.png", "{type}.exr"]}
        {"scene": "../...obj"})");
    EXPECT_THAT(jobs_of(file).at(0).outputs,
                ElementsAre(folder / "home/{name}/home/.._/a.png", folder / "home/{name}/obj.exr"));
}

TEST(JobFile, AsPeopleSaveIt) {
    const TemporaryFolder folder;
    const std::string a = R"({"scene": "a.obj", "output": "a.png"})",
                      b = R"({"scene": "b c.obj", "output": "{name}.png", "id": null, "spp": null})";
    std::string utf16 = "\xff\xfe";
    const std::string windows = a + "\r\n" + b;
    for (const char letter : windows) utf16 += {letter, '\0'};
    const std::array texts{a + "\n" + b, "\xef\xbb\xbf" + a + "\r\n\r\n\t" + b + " \r\n", a + "\r" + b + "\r", utf16};
    for (const std::string& text : texts) {
        const std::vector<Job> jobs = jobs_of(folder.write("jobs.jsonl", text));
        ASSERT_EQ(jobs.size(), 2);
        EXPECT_THAT(jobs[1].outputs, ElementsAre(folder / "b c.png"));
    }
}

TEST(JobFile, MistakesNameTheLine) {
    const TemporaryFolder folder;
    const auto message = [&](const std::string& text) -> std::string {
        try {
            const std::vector<Job> jobs = jobs_of(folder.write("jobs.jsonl", text));
            const Preflight preflight(jobs, {});
            return "(accepted)";
        } catch (const InputError& error) {
            return error.what();
        }
    };
    for (const auto& [line, words] : std::map<std::string, std::string>{
             {R"({"scene": "b.obj", "output": "b.png", "spp": 0})", "whole number"},
             {R"({"scene": "b.obj", "ouptut": "b.png"})", "did you mean \"output\""},
             {R"({"scene": "b.obj"})", "no \"output\""},
             {R"({"output": "b.png"})", "\"scene\""},
             {R"({"scene": "b.obj", "output": "./a.png"})", "also written for"},
             {R"({"scene": "b.obj", "output": "b.png", "min-spp": 4})", "needs --noise-target"},
             {R"({"scene": "b.obj", )", ""},
             {"[]", "one JSON object"}}) {
        EXPECT_THAT(message("{\"scene\": \"a.obj\", \"output\": \"a.png\"}\n\n" + line),
                    AllOf(HasSubstr("jobs.jsonl:3"), HasSubstr(words)));
    }
    EXPECT_THAT(message(R"({"version": 2, "novelty": 1})"), HasSubstr("version 2"));
    EXPECT_THAT(message(""), HasSubstr("no jobs"));
}

TEST(JobCommand, NamesADefinedFileFromTheScenesFolder) {
    const Job job{"", "/ann/room/a.xml", {"/ann/a.png"}, {"--define=map=/ann/maps/m.png", "--define=r=1/2"}};
    EXPECT_THAT(job.command(), testing::EndsWith(" --define=map=../maps/m.png --define=r=1/2"));
}

}  // namespace
}  // namespace glint::test
