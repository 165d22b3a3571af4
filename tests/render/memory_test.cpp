#include "base/free_memory.h"
#include "rendering.h"

namespace glint::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Memory, AFrameThatDoesNotFitIsRefusedBeforeItsFirstSample) {
    int passes = 0;
    const RenderHooks hooks{.progress = [&](const RenderProgress&) { ++passes; }};
    if (free_memory().bytes > 70'000'000'000) GTEST_SKIP() << "it fits on this machine";
    EXPECT_THAT(refusal<DeviceError>([&] { render_cornell("--size=16384x4096 --aov=all --checkpoint=c", hooks); }),
                AllOf(HasSubstr("16384x4096"), HasSubstr(" GB of memory"), HasSubstr("--crop")));
    EXPECT_EQ(passes, 0);
    EXPECT_EQ(render_cornell("--size=16384x4096 --aov=all --crop=0,0,4,4").image.width, 4);
}

}  // namespace
}  // namespace glint::test
