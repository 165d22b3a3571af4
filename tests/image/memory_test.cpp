// Each test caps the address space of a child process, which the sanitizers cannot bear.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

#include "image/decoding.h"
#include "image/encoding_bytes.h"

namespace glint {
namespace {

/// Ends the process as glint would after `action`, which may take `spare` more bytes.
template <class Action>
void run_within(size_t spare, const Action& action) {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t used = pages * getpagesize();
    rlimit limit{used, used + spare};
    setrlimit(RLIMIT_AS, &limit);
    // What earlier tests have freed would be room that the cap does not count.
    for (void* volatile block = &limit; block != nullptr;) block = std::malloc(1 << 14);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_AS, &limit);
    try {
        action();
    } catch (const DeviceError& error) {
        std::cerr << error.what();
        _exit(3);
    }
    _exit(0);
}

TEST(Memory, RunningOutWhileDecodingNamesTheFileAndTheBytes) {
    const test::TemporaryFolder folder;
    Image image{1000, 1000};
    for (const char* name : {"R", "G", "B"}) image.add(name);
    for (const std::string name : {"a.png", "a.jpg", "a.exr", "a.hdr", "a.pfm"}) {
        write_image(folder / name, image);
        EXPECT_EXIT(run_within(2'000'000, [&] { read_bitmap(folder / name); }), testing::ExitedWithCode(3),
                    name + ": out of memory.* [0-9]{7,8} bytes");
    }
    // This is room for the pixels once, so that a later allocation of stb's fails.
    EXPECT_EXIT(run_within(4'000'000, [&] { read_bitmap(folder / "a.png"); }), testing::ExitedWithCode(3), "6000000");
}

TEST(Memory, WritingNoiseFitsInTheEstimate) {
    const test::TemporaryFolder folder;
    std::mt19937 random(1);
    Image image{800, 600};
    for (const char* name : {"R", "G", "B", "A", "Z"}) {
        for (float& value : image.add(name)) value = float(random()) * 0x1p-32F;
    }
    for (const char* name : {"a.png", "a.jpg", "a.exr", "a.hdr", "a.pfm"}) {
        const size_t estimate = encoding_bytes(name, image.width, image.height, image.channels.size());
        EXPECT_EXIT(run_within(estimate, [&] { write_image(folder / name, image, {.png16 = true}); }),
                    testing::ExitedWithCode(0), "")
            << name;
    }
    EXPECT_LT(encoding_bytes("a.exr", 4000, 3000, 50), 1.05 * 4000 * 3000 * 50 * sizeof(float));
    EXPECT_THROW(encoding_bytes("a.exr", 20000, 20000, 50), InputError);
}

}  // namespace
}  // namespace glint
