// What `glint render` and `glint merge` write, and what they leave alone.
#include <sys/xattr.h>

#include <csignal>

#include "base/json.h"
#include "image/image.h"
#include "program.h"
#include "resume/checkpoint.h"

namespace glint::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Outputs : public ProgramTest {
protected:
    static std::string render(const std::string& more) {
        return glint(std::string("render box.obj --device cpu --spp 2") + kSmall + more);
    }

    uint32_t saved_samples() const { return read_checkpoint(folder_ / "state").value_or(Checkpoint{}).samples.count; }

    /// Once it has more than this many samples.
    void interrupt(const std::string& more, uint32_t samples) const {
        Process process(folder_.path(), render(more + kEndless));
        wait_until([&] { return saved_samples() > samples; });
        process.signal(SIGINT);
        EXPECT_EQ(process.wait().status, 130);
    }

    static constexpr const char* kEndless = " --spp 1000000000 --checkpoint state --checkpoint-every 0.0001";
};

TEST_F(Outputs, EachIsWhatItWouldBeAlone) {
    const Outcome both = run(render("-o a.png -o a.exr --aov depth"));
    EXPECT_THAT(both.err, Not(HasSubstr("warning")));
    run(render("-o b.png"));
    EXPECT_TRUE(contents("a.png") == contents("b.png"));
    EXPECT_NE(read_image(folder_ / "a.exr").find("Z"), nullptr);
}

TEST_F(Outputs, APartStaysOneBesideItsPreview) {
    run(render("-o a.png -o a.exr --sample-range 0:1"));
    run(render("-o b.exr --sample-range 1:2"));
    EXPECT_EQ(run(glint("merge a.exr -o some.png -o some.exr")).status, 0);
    EXPECT_TRUE(contents("some.png") == contents("a.png"));
    EXPECT_EQ(run(glint("merge some.exr b.exr -o all.png -o all.exr --strict")).status, 0);
    EXPECT_TRUE(exists("all.png") && exists("all.exr"));
    const std::string part = contents("a.exr");
    EXPECT_EQ(run(glint("merge a.exr b.exr -o ./a.exr")).status, 2);
    EXPECT_TRUE(contents("a.exr") == part);
}

TEST_F(Outputs, AClashInAnyFrameIsRefusedBeforeTheFirst) {
    run(render("-o sky2.png"));
    for (const char* words : {"-o sky#.png --env sky2.png --turntable 3", "-o sky0.png --stats cornell-box.mtl",
                              "-o sky#.png --stats sky1#.png --turntable 11", "-o sky0.png -o ./sky0.png",
                              "-o sky0.png --checkpoint sky0.partial.png", "-o - --stats -"}) {
        const Outcome outcome = run(render(words));
        EXPECT_EQ(outcome.status, 2) << words;
        EXPECT_THAT(outcome.err, HasSubstr("another purpose"));
    }
    EXPECT_FALSE(exists("sky0.png"));
}

TEST_F(Outputs, AnImageThatTheModelNamesIsKeptThoughItIsNotRendered) {
    folder_.write("box.png", "an occlusion map");
    folder_.write("unused.png", "another material's colour");
    folder_.write("maps.mtl", "newmtl paint\nmap_Ka box.png\nnewmtl other\nmap_Kd unused.png\n");
    folder_.write("box.obj", "mtllib maps.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (const char* command :
         {"render box.obj -o box.png", "render box.obj -o unused.png", "batch box.obj -o {name}.png"})
        EXPECT_EQ(run(glint(command + std::string(kSmall))).status, 2) << command;
    EXPECT_EQ(contents("box.png"), "an occlusion map");
}

TEST_F(Outputs, AnInterruptKeepsAnImageOfAnotherRenderOrOfMoreSamples) {
    run(render("-o a.png --seed 1"));
    run(render("-o b.exr"));
    Image better = read_image(folder_ / "b.exr");
    better.attributes["glint/spp"] = 1 << 30;
    write_image(folder_ / "b.exr", better);
    const std::string finished = contents("a.png") + contents("b.exr");
    interrupt("-o a.png -o b.exr", 2);
    EXPECT_TRUE(contents("a.png") + contents("b.exr") == finished);
    EXPECT_TRUE(exists("a.partial.png") && exists("b.partial.exr"));
}

TEST_F(Outputs, AnInterruptKeepsOtherLayersTheirStatisticsAndABetterPartialImage) {
    run(render("-o a.exr --aov depth --stats s.json"));
    const std::string finished = contents("a.exr") + contents("s.json");
    interrupt("-o a.exr --stats s.json", 2);
    EXPECT_TRUE(contents("a.exr") + contents("s.json") == finished);
    EXPECT_TRUE(exists("s.partial.json"));

    Image better = read_image(folder_ / "a.partial.exr");
    better.attributes["glint/spp"] = 1 << 30;
    write_image(folder_ / "a.partial.exr", better);
    const std::string partial = contents("a.partial.exr");
    interrupt("-o a.exr", saved_samples());
    EXPECT_TRUE(contents("a.partial.exr") == partial);
}

TEST_F(Outputs, AnInterruptReplacesFewerSamplesOfTheSameRender) {
    run(render("-o a.exr -o a.png"));
    const bool has_extended_attributes = listxattr((folder_ / "a.png").c_str(), nullptr, 0) > 0;
    interrupt("-o a.exr -o a.png", 2);
    EXPECT_EQ(std::get<int>(read_image(folder_ / "a.exr").attributes.at("glint/spp")), saved_samples());
    EXPECT_FALSE(exists("a.partial.exr"));
    EXPECT_NE(exists("a.partial.png"), has_extended_attributes);
}

TEST_F(Outputs, ACheckpointHasOneWriterUntilThatIsKilled) {
    Process first(folder_.path(), render(std::string("-o a.pfm") + kEndless));
    wait_until([&] { return saved_samples() > 0; });
    const Outcome second = run(render("-o b.pfm --checkpoint ./state"));
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.err, HasSubstr("another render is using"));
    first.signal(SIGKILL);
    first.wait();
    EXPECT_EQ(run(render("-o b.pfm --checkpoint state")).status, 0);
}

TEST_F(Outputs, StreamsAreAddedTo) {
    run(render("-o a#.png --turntable 2"));
    EXPECT_TRUE(run(render("-o - --turntable 2")).out == contents("a0.png") + contents("a1.png"));
    EXPECT_THAT(run(render("-o - --aov depth")).out, StartsWith("v/1"));
    EXPECT_EQ(parse_json(run(render("-o /dev/null --stats /dev/stdout")).out, "out").at("spp").number(), 2);
    folder_.write("log", "earlier\n");
    run(render("-o a.png --stats /dev/fd/7 7>>log"));
    EXPECT_THAT(contents("log"), StartsWith("earlier\n{"));
    EXPECT_EQ(run(render("-o a.png --stats /dev/fd/7")).status, 2);
    EXPECT_EQ(run(render("-o a.png --checkpoint /dev/null")).status, 2);
}

}  // namespace
}  // namespace glint::test
