// A render that is resumed, split or shared equals one done in one go.
#include <thread>

#include "base/files.h"
#include "emulation/emulation.h"
#include "render/device_team.h"
#include "rendering.h"
#include "resume/checkpoint.h"
#include "resume/identity.h"
#include "resume/merge.h"
#include "resume/version_1.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class Resume : public testing::Test {
protected:
    TemporaryFolder folder_;
    fs::path file_ = folder_ / "state";
    std::string checkpoint_ = " --checkpoint=" + file_.string();
};

TEST_F(Resume, AfterEveryPassEqualsOneRun) {
    for (const std::string line : {"--spp=11 --aov=all", "--spp=20 --noise-target=0.1 --min-spp=3 --aov=variance"}) {
        remove(file_);
        RenderResult result;
        do {
            const uint32_t before = result.stats.spp;
            result = render_cornell(line + checkpoint_, {.interrupted = [] { return true; }});
            ASSERT_EQ(result.stats.resumed_spp, before);
        } while (result.stats.interrupted);
        EXPECT_GT(result.stats.resumed_spp, 0);
        expect_identical(result.image, render_cornell(line).image);
    }
}

TEST_F(Resume, GoesOnToMoreSamplesAndNeverLosesAny) {
    render_cornell("--spp=5" + checkpoint_);
    expect_identical(render_cornell("--spp=12" + checkpoint_).image, render_cornell("--spp=12").image);
    const RenderStats fewer = render_cornell("--spp=3" + checkpoint_).stats;
    EXPECT_EQ(fewer.spp, 12);
    EXPECT_EQ(fewer.rays(), 0);
}

TEST_F(Resume, OtherSettingsAreRefusedByNameAndTheFileIsKept) {
    render_cornell(checkpoint_);
    const std::string bytes = read_file(file_);
    for (const auto& [line, name] : std::map<std::string, std::string>{{"--fov=20", "camera"},
                                                                       {"--seed=2", "seed"},
                                                                       {"--size=16x24", "size"},
                                                                       {"--max-bounces=5", "max-bounces"},
                                                                       {"--env-color=1", "sky"},
                                                                       {"--filter=box", "filter"},
                                                                       {"--clamp=1", "clamp"},
                                                                       {"--aov=albedo", "layers"},
                                                                       {"--crop=0,0,4,4", "crop"},
                                                                       {"--sample-range=2:8", "sample-range"},
                                                                       {"--noise-target=0.1", "noise-target"}}) {
        const std::string changed = line + checkpoint_;
        EXPECT_THAT(refusal([&] { render_cornell(changed); }), AllOf(HasSubstr(file_.string()), HasSubstr(name)));
    }
    EXPECT_EQ(read_file(file_), bytes);
    EXPECT_EQ(render_cornell("--exposure=2 --threads=1 --aov=depth" + checkpoint_).stats.resumed_spp, 8);
}

TEST_F(Resume, TheSceneCountsByItsContents) {
    render_cornell(checkpoint_);
    fs::copy(cornell_box().parent_path(), folder_ / "moved");
    const auto resume = [&] { return render(folder_ / "moved/cornell-box.obj", kCornellView + checkpoint_); };
    EXPECT_EQ(resume().stats.resumed_spp, 8);
    folder_.write("moved/cornell-box.mtl", read_file(folder_ / "moved/cornell-box.mtl") + "Kd 0 0 1\n");
    EXPECT_THAT(refusal(resume), HasSubstr("differs in: scene"));
}

TEST_F(Resume, SwappedFilesAreAnotherScene) {
    const std::string square = "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n", other = "v 0 0 1\n" + square;
    const fs::path scene = folder_.write(
        "scene.json", R"({"version": 1, "objects": [{"model": "a.obj"}, {"model": "b.obj", "scale": 2}]})");
    const auto resume = [&](const std::string& a, const std::string& b) {
        folder_.write("a.obj", a);
        folder_.write("b.obj", b);
        render(scene, kCornellView + checkpoint_);
    };
    resume(square, other);
    EXPECT_THAT(refusal([&] { resume(other, square); }), HasSubstr("differs in: which file is which"));
}

TEST_F(Resume, ADarkModelFromBeforeItsMendGoesOnWithAWarning) {
    render(cornell_box(), "--sky=none --spp=4" + checkpoint_);
    EXPECT_THAT(refusal([&] { render(cornell_box(), checkpoint_); }), HasSubstr("differs in: sky"));

    const Checkpoint held = *read_checkpoint(file_);
    const FrameParams frame = frame_params({}, {.width = 24, .height = 16});
    write_checkpoint(file_, held.identity, held.samples, {}, *restore_film(held, frame));
    std::string said;
    const RenderHooks hooks{.warn = [&](const std::string& text) { said += text; }};
    EXPECT_THAT(refusal([&] { render(cornell_box(), "--seed=1" + checkpoint_); }), HasSubstr("differs in: seed."));
    EXPECT_EQ(render(cornell_box(), checkpoint_, hooks).stats.resumed_spp, 4);
    EXPECT_THAT(said, HasSubstr("got no sky"));
}

TEST_F(Resume, EveryCutAndEveryFlippedByteIsNoticed) {
    write_checkpoint(file_, "seed: 1\n", {0, 2}, all_mends(), {{.region = {0, 0, 1, 1}}, {1, 2, 3, 1, 2}});
    ASSERT_EQ(read_checkpoint(file_)->channels.at("radiance"), (std::vector<double>{1, 2, 3}));
    const std::string good = read_file(file_);
    for (size_t i = 0; i < good.size(); ++i) {
        std::string flipped = good;
        flipped[i] ^= 4;
        EXPECT_THROW(read_checkpoint(folder_.write("flipped", flipped)), InputError) << i;
        EXPECT_THROW(read_checkpoint(folder_.write("cut", good.substr(0, i))), InputError) << i;
    }
    std::string newer = good;
    newer[16] = 3;
    EXPECT_THAT(refusal([&] { read_checkpoint(folder_.write("newer", newer)); }), HasSubstr("version 3"));
}

TEST_F(Resume, ChannelsGoByNameAndAMissingOneStartsAtZero) {
    Film written{{.region = {0, 0, 2, 1}}};
    written.frame.film.add({FilmChannel::Depth, FilmChannel::Squares});
    written.sums = {1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19};
    write_checkpoint(file_, "", {0, 5}, {}, written);

    FrameParams frame{.region = written.frame.region};
    frame.film.add({FilmChannel::Squares, FilmChannel::Direct, FilmChannel::Depth});
    EXPECT_THAT(restore_film(*read_checkpoint(file_), frame)->sums,
                testing::ElementsAre(1, 2, 3, 4, 5, 7, 8, 9, 0, 0, 0, 6, 11, 12, 13, 14, 15, 17, 18, 19, 0, 0, 0, 16));
    frame.region.width = 3;
    EXPECT_FALSE(restore_film(*read_checkpoint(file_), frame));
}

TEST_F(Resume, AChannelOfANewerReleaseIsNotDroppedSilently) {
    render_cornell("--aov=albedo" + checkpoint_);
    std::string bytes = read_file(file_);
    bytes.resize(bytes.size() - sizeof(uint32_t));
    bytes.replace(bytes.find("channel/albedo"), 14, "channel/future");
    const uint32_t sum = checksum(bytes);
    bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum);
    EXPECT_THAT(refusal([&] { read_checkpoint(folder_.write("newer", bytes)); }),
                AllOf(HasSubstr("channel/future"), HasSubstr("newer glint")));
}

TEST(Identity, AMendMayExcuseASceneItsFilesButNotItsTriangles) {
    const std::string before = "scene: about 2 triangles, files 1\n";
    EXPECT_EQ(identity_differences(before, "scene: 2 triangles, files 2\n"), "scene");
    EXPECT_EQ(identity_differences(before, "scene: 2 triangles, files 2\n", {kSceneFiles}), "");
    EXPECT_EQ(identity_differences(before, "scene: 3 triangles, files 2\n", {kSceneFiles}), "scene");
}

TEST(Identity, NamesNoFolderOfADefinedFile) {
    EXPECT_EQ(without_defined_folders(R"(a=/ann/m.png 'b=/ann'\''s maps/x=/n.png' c=1/2 'd=1 /2/3')"),
              "a=/m.png 'b=/n.png' c=1/2 'd=1 /2/3'");
    EXPECT_EQ(version_1::migrate_identity("define: a=/ann/m.png\n"), "define: a=/m.png\n");
    const RenderOptions options{.defines = {{"a", "/ann/m.png"}}};
    Diagnostics diagnostics;
    const Scene scene = load_scene(cornell_box(), {}, diagnostics);
    EXPECT_THAT(render_identity(scene, frame_for(scene, options), options), HasSubstr("define: a=/m.png\n"));
}

TEST(Identity, ANewLineCountsOnlyOnceItHasAValue) {
    EXPECT_EQ(identity_differences("seed: 1\n", "photons: \nseed: 1\n"), "");
    EXPECT_EQ(identity_differences("seed: 1\n", "photons: true\nseed: 2\n"), "seed, photons");
}

class Merge : public testing::Test {
protected:
    fs::path part(const std::string& range, const std::string& line = "") {
        fs::path file = folder_ / (std::to_string(++parts_) + ".exr");
        write_image(file, render_cornell("--spp=16 --sample-range=" + range + " " + line).image);
        return file;
    }

    TemporaryFolder folder_;
    int parts_ = 0;
};

TEST_F(Merge, EveryLayerEqualsTheWholeRenders) {
    const std::string line = "--aov=all --shadow-catcher=floor --transparent";
    Merged some = merge_parts({part("9:16", line), part("0:1", line)});
    EXPECT_EQ(to_text(some.missing), "1:9");
    write_image(folder_ / "some.exr", some.image);
    Merged all = merge_parts({folder_ / "some.exr", part("1:9", line)});
    EXPECT_TRUE(all.missing.empty());
    finish_part(all.image, all.options);
    EXPECT_THAT(std::get<std::string>(all.image.attributes.at("glint/options")), testing::Not(HasSubstr("range")));

    const Image whole = render_cornell("--spp=16 " + line).image;
    ASSERT_EQ(all.image.channels.size(), whole.channels.size());
    for (const ImageChannel& wanted : whole.channels) {
        EXPECT_EQ(all.image.find(wanted.name)->exact, wanted.exact) << wanted.name;
        for (size_t i = 0; i < whole.pixel_count(); ++i) {
            ASSERT_NEAR(channel(all.image, wanted.name)[i], wanted.values[i], 1e-5 * (std::abs(wanted.values[i]) + 0.1))
                << wanted.name << " " << i;
        }
    }
}

TEST_F(Merge, OverlappingAndMismatchedPartsAreRefused) {
    const fs::path first = part("4:8");
    const auto message = [&](const fs::path& second) { return refusal([&] { merge_parts({first, second}); }); };
    for (const char* range : {"4:8", "0:5", "7:9", "5:6", "0:16"})
        EXPECT_THAT(message(part(range)), HasSubstr("overlap 4:8"));
    EXPECT_THAT(message(part("8:16", "--seed=3")), HasSubstr("differ in: seed"));
    EXPECT_THAT(message(part("8:16", "--aov=depth")), HasSubstr("differ in: channels"));
    write_image(folder_ / "whole.exr", render_cornell("").image);
    EXPECT_THAT(message(folder_ / "whole.exr"), AllOf(HasSubstr("whole.exr"), HasSubstr("--sample-range")));
    Image newer = read_image(part("8:16"));
    newer.attributes["glint/part/version"] = 3;
    write_image(folder_ / "newer.exr", newer);
    EXPECT_THAT(message(folder_ / "newer.exr"), HasSubstr("version 3"));
}

/// A CPU that also sleeps for each row that it renders.
class SlowDevice : public Device {
public:
    SlowDevice(std::chrono::milliseconds per_row, uint32_t& rows) : per_row_(per_row), rows_(rows) {}

    std::string id() const override { return "slow"; }
    std::string description() const override { return id(); }
    bool needs_bvh() const override { return cpu_->needs_bvh(); }
    void upload(const CompiledScene& scene) override { cpu_->upload(scene); }
    void begin_frame(const FrameParams& frame) override {
        rows_ = frame.region.height;
        cpu_->begin_frame(frame);
    }
    void render(const RenderPass& pass) override {
        std::this_thread::sleep_for(per_row_ * rows_ * pass.samples.count);
        cpu_->render(pass);
    }
    std::vector<double> read_film() override { return cpu_->read_film(); }
    void write_film(std::span<const double> sums) override { cpu_->write_film(sums); }
    void resolve(std::span<PreviewPixel> pixels) override { cpu_->resolve(pixels); }
    DeviceStats stats() const override { return cpu_->stats(); }

private:
    std::unique_ptr<Device> cpu_ = open_cpu_device({.threads = 1});
    std::chrono::milliseconds per_row_;
    uint32_t& rows_;
};

TEST(Team, GivesTheFasterMemberMoreRowsAndChangesNoBit) {
    std::array<uint32_t, 2> rows{};
    std::vector<std::unique_ptr<Device>> members;
    members.push_back(std::make_unique<SlowDevice>(std::chrono::milliseconds(8), rows[0]));
    members.push_back(std::make_unique<SlowDevice>(std::chrono::milliseconds(1), rows[1]));
    // Each member would run the pilots, and count their rays.
    const std::string line =
        kCornellView +
        "--size=8x24 --spp=16 --max-bounces=4 --noise-target=0.05 --min-spp=2 --aov=variance --light-paths=off";
    const RenderOptions options = options_of(line);
    Diagnostics diagnostics;
    const RenderResult shared =
        Renderer(make_team(std::move(members))).render(load_scene(cornell_box(), options, diagnostics), options);
    EXPECT_EQ(rows[0] + rows[1], 24);
    EXPECT_LT(rows[0], 9);
    const RenderResult alone = render(cornell_box(), line);
    expect_identical(shared.image, alone.image);
    EXPECT_EQ(shared.stats.rays(), alone.stats.rays());
}

TEST(Team, SeveralCardsGiveThePictureOfOne) {
    emulation::reset({.devices = 3});
    for (const std::string size : {"--size=8x7", "--size=8x2"}) {
        const std::string line = size + " --spp=3 --aov=all --device=";
        const RenderResult shared = render_cornell(line + "cuda:all");
        EXPECT_EQ(shared.stats.device, "cuda:0,1,2");
        expect_identical(shared.image, render_cornell(line + "cuda:1").image);
    }
}

TEST(Team, OneCardsFailureEndsTheRenderAndLeaksNothing) {
    emulation::reset({.devices = 2});
    emulation::inject({"cudaMalloc", 2, 2});
    EXPECT_THROW(render_cornell("--device=cuda:0,1"), DeviceError);
    EXPECT_EQ(emulation::live_resources(), 0);
}

TEST(Devices, AutoSaysWhyNotTheGpuAndCudaNeverFallsBack) {
    emulation::reset({.driver_version = 0});
    Diagnostics said;
    EXPECT_EQ(open_device({}, said)->id(), "cpu");
    EXPECT_THAT(said.entries().at(0).message, HasSubstr("driver"));
    EXPECT_THROW(open_device(options_of("--device=cuda"), said), DeviceError);
    emulation::reset();
    EXPECT_EQ(open_device({}, said)->id(), "cuda:0");
    EXPECT_THAT(refusal<DeviceError>([&] { open_device(options_of("--device=cuda:1"), said); }),
                HasSubstr("no cuda:1"));
}

}  // namespace
}  // namespace glint::test
