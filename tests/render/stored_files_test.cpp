// Checkpoints and parts that releases wrote. These files, and their scenes, are never made again: later releases must
// go on reading them.
#include "base/files.h"
#include "layers/layers.h"
#include "rendering.h"
#include "resume/checkpoint.h"
#include "resume/identity.h"
#include "resume/merge.h"
#include "resume/version_1.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kGlow = "--size=4x2 --look-from=0,0,1 --look-at=0,0,0 --fov=90 --aov=variance ";
const std::string kMarble =
    "--size=16x6 --look-from=0,1,3 --look-at=0,0.3,0 --orthographic=2 --filter=tent --env-color=0.5 --crop=1,3,12,1 "
    "--shadow-catcher=floor --transparent --aov=all ";
const std::string kAdaptive = "--noise-target=0.05 --min-spp=4 ";

fs::path data(const std::string& name) { return source_dir() / "tests/render/data" / name; }

std::string missing_mends(const Image& image) {
    const auto found = image.attributes.find("glint/missingMends");
    return found == image.attributes.end() ? "" : std::get<std::string>(found->second);
}

std::vector<std::string> remarks_of(const Merged& merged) {
    std::vector<std::string> lines(merged.remarks.size());
    std::ranges::transform(merged.remarks, lines.begin(), [](const Diagnostic& remark) { return to_string(remark); });
    return lines;
}

class StoredFiles : public testing::Test {
protected:
    void start_from(const std::string& name) { folder_.write("state", read_file(data(name))); }

    RenderResult resume(const char* scene, const std::string& line) {
        warnings_.clear();
        return render(data(scene), line + " --checkpoint=" + state_.string(),
                      {.warn = [&](const std::string& text) { warnings_.push_back(text); }});
    }

    fs::path saved(const char* name, const Image& image) {
        write_image(folder_ / name, image);
        return folder_ / name;
    }

    fs::path marble_part(const char* name, const std::string& line) {
        return saved(name, render(data("marble.json"), kMarble + "--spp=16 " + line).image);
    }

    TemporaryFolder folder_;
    fs::path state_ = folder_ / "state";
    std::vector<std::string> warnings_;
};

TEST_F(StoredFiles, EachVersionResumesAndMergesWithNoWarningForAnOrdinaryScene) {
    for (const std::string version : {"version-1", "version-2"}) {
        start_from(version + ".checkpoint");
        const auto [image, stats, error] = resume("glow.obj", kGlow);
        EXPECT_EQ(stats.resumed_spp, 4);
        EXPECT_THAT(channel(image, "G"), Each(2));
        EXPECT_THAT(channel(image, "samples"), Each(8));
        EXPECT_THAT(warnings_, IsEmpty());
        EXPECT_EQ(missing_mends(image), "");

        const Merged alone = merge_parts({data(version + ".part.exr")});
        EXPECT_EQ(to_text(alone.missing), "0:2,4:8");
        EXPECT_EQ(alone.options.exposure, 1);
        EXPECT_THAT(channel(alone.image, "B"), Each(3));

        const fs::path rest = saved("rest.exr", render(data("glow.obj"), kGlow + "--sample-range=4:8").image);
        const Merged mixed = merge_parts({data(version + ".part.exr"), rest});
        EXPECT_THAT(channel(mixed.image, "B"), Each(3));
        EXPECT_THAT(channel(mixed.image, "samples"), Each(6));
        EXPECT_THAT(remarks_of(mixed), IsEmpty());
    }
}

TEST_F(StoredFiles, Version1GivesBackEveryLayerAsItsReleaseShowedIt) {
    start_from("version-1-layers.checkpoint");
    const RenderResult result = resume("marble.json", kMarble + kAdaptive);
    const Image expected = read_image(data("version-1-layers.exr"));
    ASSERT_EQ(result.stats.rays(), 0);
    ASSERT_EQ(result.image.channels.size(), expected.channels.size());
    for (const ImageChannel& wanted : expected.channels) {
        if (how_to_combine(wanted.name) == Combine::Last) continue;  // Traced anew.
        EXPECT_EQ(channel(result.image, wanted.name), wanted.values) << wanted.name;
    }
}

TEST_F(StoredFiles, AdaptiveSamplingGoesOnOnlyWhereItHadNotStopped) {
    start_from("version-1-layers.checkpoint");
    const std::vector<float> after = channel(resume("marble.json", kMarble + kAdaptive + "--spp=16").image, "samples");
    const std::vector<float> before = channel(read_image(data("version-1-layers.exr")), "samples");
    EXPECT_THAT(before, testing::Contains(4));
    EXPECT_THAT(after, testing::Contains(16));
    for (size_t i = 0; i < before.size(); ++i) EXPECT_TRUE(before[i] == 4 ? after[i] == 4 : after[i] >= 8) << i;
}

TEST_F(StoredFiles, Version1OfAnotherRenderIsRefused) {
    start_from("version-1-layers.checkpoint");
    for (const auto& [line, name] : std::map<std::string, std::string>{{"--look-from=0.001,1,3", "camera"},
                                                                       {"--orthographic=2.001", "camera"},
                                                                       {"--filter=gaussian", "filter"},
                                                                       {"--sky=studio", "sky"},
                                                                       {"--crop=2,3,12,1", "crop"},
                                                                       {"--seed=1", "seed"}}) {
        std::string changed = kMarble + kAdaptive;
        changed += line;
        EXPECT_THAT(refusal([&] { resume("marble.json", changed); }), HasSubstr("differs in: " + name + "."));
    }
    start_from("version-1.checkpoint");
    EXPECT_THAT(refusal([&] { resume("glow.obj", kGlow + "--aov=albedo"); }), HasSubstr("differs in: layers"));
    EXPECT_THAT(refusal([&] { resume("glow.obj", kGlow + "--fov=90.01"); }), HasSubstr("differs in: camera"));
    EXPECT_THAT(refusal([&] { resume("marble.json", kGlow); }), HasSubstr("differs in: scene"));
    EXPECT_THAT(refusal([&] { merge_parts({data("version-1-layers.part.exr"), data("version-1.part.exr")}); }),
                HasSubstr("differ in: scene"));
    const fs::path other = marble_part("other.exr", "--sample-range=8:16 --seed=1");
    EXPECT_THAT(refusal([&] { merge_parts({data("version-1-layers.part.exr"), other}); }), HasSubstr("in: seed"));
}

TEST_F(StoredFiles, TheWarningReturnsUntilTheRenderStartsAfresh) {
    start_from("version-1-layers.checkpoint");
    for (const char* spp : {"--spp=9", "--spp=10"}) {
        EXPECT_EQ(missing_mends(resume("marble.json", kMarble + kAdaptive + spp).image), "touching-surfaces");
        EXPECT_THAT(warnings_, ElementsAre(AllOf(HasSubstr(state_.string()), HasSubstr("touched"))));
        EXPECT_FALSE(is_approximate(read_checkpoint(state_)->identity));
    }
    remove(state_);
    for (const char* spp : {"--spp=2", "--spp=4"}) {
        EXPECT_EQ(missing_mends(resume("marble.json", kMarble + spp).image), "");
        EXPECT_THAT(warnings_, IsEmpty());
    }
}

TEST_F(StoredFiles, APartResumedFromVersion1KeepsTheMark) {
    const std::string line = kMarble + "--spp=16 --sample-range=0:";
    resume("marble.json", line + "4");
    const Checkpoint held = *read_checkpoint(state_);
    Diagnostics diagnostics;
    const RenderOptions options = options_of(kMarble);
    const FrameParams frame = frame_for(load_scene(data("marble.json"), options, diagnostics), options);
    write_checkpoint(state_, held.identity, held.samples, {}, *restore_film(held, frame));

    const fs::path first = saved("first.exr", resume("marble.json", line + "8").image);
    const Merged merged = merge_parts({marble_part("second.exr", "--sample-range=8:16"), first});
    EXPECT_THAT(remarks_of(merged), ElementsAre(AllOf(HasSubstr("first.exr"), HasSubstr("touched"))));
}

TEST_F(StoredFiles, AnOldPartIsJudgedByANewOneAndTheMarkSurvivesMerging) {
    const fs::path old = data("version-1-layers.part.exr");
    const fs::path middle = marble_part("middle.exr", "--sample-range=8:12");
    const fs::path last = marble_part("last.exr", "--sample-range=12:16");
    EXPECT_THAT(remarks_of(merge_parts({middle, last})), IsEmpty());

    const Merged alone = merge_parts({old});
    EXPECT_THAT(remarks_of(alone), ElementsAre(testing::StartsWith("note: all parts")));
    const Merged some = merge_parts({saved("alone.exr", alone.image), middle});
    EXPECT_THAT(remarks_of(some), ElementsAre(AllOf(HasSubstr("warning: "), HasSubstr("alone.exr"))));
    Merged all = merge_parts({last, saved("some.exr", some.image)});
    EXPECT_THAT(remarks_of(all), ElementsAre(AllOf(HasSubstr("some.exr"), HasSubstr("touched"))));
    finish_part(all.image, all.options);
    EXPECT_EQ(missing_mends(all.image), "touching-surfaces");

    const Image a = read_image(old), b = read_image(middle), c = read_image(last);
    EXPECT_THAT(channel(all.image, "samples"), Each(16));
    for (const char* name : {"albedo.G", "normal.Y", "direct.B", "emission.R"}) {
        for (size_t i = 0; i < a.pixel_count(); ++i) {
            const float mean = channel(a, name)[i] / 2 + channel(b, name)[i] / 4 + channel(c, name)[i] / 4;
            EXPECT_NEAR(channel(all.image, name)[i], mean, 1e-6) << name;
        }
    }
}

// Its camera was fitted to the rounded model, which had also lost a triangle.
TEST_F(StoredFiles, SurveyCoordinatesResumeWithAWarning) {
    start_from("version-1-survey.checkpoint");
    const RenderResult result = resume("survey.obj", "--size=4x2");
    EXPECT_EQ(result.stats.resumed_spp, 4);
    EXPECT_EQ(missing_mends(result.image), "far-models");
}

TEST(Version1, OrdinalsBecomeTheNamesOfToday) {
    const auto migrated = [](const std::string& line) { return version_1::migrate_identity(line + "\n"); };
    const auto today = [](const std::string& line) {
        Diagnostics diagnostics;
        const RenderOptions options = options_of(line);
        const Scene scene = load_scene(data("glow.obj"), options, diagnostics);
        return render_identity(scene, frame_for(scene, options), options);
    };
    const std::string layers = "layers (--aov, --denoise): ";
    for (const auto& [old, line] : std::map<std::string, std::string>{{"filter: 0", "--filter=box"},
                                                                      {"filter: 1", "--filter=tent"},
                                                                      {"filter: 2", "--filter=gaussian"},
                                                                      {"filter: 3", "--filter=blackman-harris"},
                                                                      {"sky: 0 1,1,1 1 0", "--sky=none"},
                                                                      {"sky: 1 2,2,2 1 0", "--env-color=2"},
                                                                      {"sky: 3 1,1,1 1 0", "--sky=studio"},
                                                                      {"sky: 4 1,1,1 1 0", "--sky=daylight"},
                                                                      {layers + "-1 -1 -1 -1 -1", "--aov=depth"},
                                                                      {layers + "-1 5 -1 -1 -1", "--denoise"},
                                                                      {layers + "-1 -1 5 -1 -1", "--aov=direct"},
                                                                      {layers + "5 8 15 -1 21", "--aov=all"}}) {
        EXPECT_THAT(today(line), HasSubstr(migrated(old))) << line;
    }
    EXPECT_THAT(today("--env=" + data("version-1-layers.exr").string()), HasSubstr(migrated("sky: 2 1,1,1 1 0")));
}

TEST(Version1, AFarCameraMayDifferOnlyByItsRounding) {
    const std::string old = version_1::migrate_identity(
        "scene: 2 triangles, files 0a\ncamera: 0 1,0,0 0,1,0 0,0,1 500000.4,2,5000000.5 2x1 lens 0 0 clip 0 inf\n");
    const auto differences = [&](const std::string& files, const std::string& camera) {
        return identity_differences(
            old, "scene: 3 triangles, files " + files + "\ncamera: " + camera + " lens 0 0 clip 0 inf\n");
    };
    EXPECT_EQ(differences("0a", "perspective 1,0,0.01 0,1,0 -0.01,0,1 500000.41,2,5000000.3 2x1"), "");
    EXPECT_EQ(differences("0b", "perspective 1,0,0 0,1,0 0,0,1 500000.4,2,5000010 2x1"), "scene, camera");
    EXPECT_EQ(differences("0a", "perspective -1,0,0 0,1,0 0,0,-1 500000.4,2,5000000.5 2x1"), "camera");
    EXPECT_EQ(differences("0a", "perspective 1,0,0 0,1,0 0,0,1 500000.4,2,5000000.5 2.02x1.01"), "camera");
    EXPECT_EQ(differences("0a", "orthographic 1,0,0 0,1,0 0,0,1 500000.4,2,5000000.5 2x1"), "camera");
}

}  // namespace
}  // namespace glint::test
