// The parts that need no driver.
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "device/opencl/addresses.h"
#include "device/opencl/modules.h"
#include "device/opencl/program_cache.h"
#include "gpu/fixtures.h"
#include "kernels/gpu/kernels.h"
#include "kernels/gpu/opencl/exact.h"
#include "kernels/gpu/opencl/self_test.h"
#include "support/files.h"

namespace glint::opencl {
namespace {

namespace fs = std::filesystem;
using gpu::PackedWave;
using gpu::Wave;
using testing::HasSubstr;

size_t word_of(const Wave& wave, const void* field) {
    return (static_cast<const char*>(field) - reinterpret_cast<const char*>(&wave)) / sizeof(uint64_t);
}

TEST(Modules, EveryKernelButTheTightOnesIsEmbeddedInBothVariants) {
    for (const Lanes lanes : {Lanes::Single, Lanes::SubGroup}) {
        std::vector<std::string> wanted{"SelfTest"}, found;
        for (const std::string_view name : gpu::kKernelNames) {
            if (!name.starts_with("Tight")) wanted.emplace_back(name);
        }
        for (const Module& module : modules(lanes)) {
            found.push_back(module.kernel);
            const fs::path file = test::binary_dir() / "spirv" / module.name;
            EXPECT_TRUE(module.spirv() == read_file(file.string() + ".spv")) << "what was validated";
            EXPECT_TRUE(module.spirv(true) == read_file(file.string() + ".intel"));
        }
        EXPECT_THAT(found, testing::UnorderedElementsAreArray(wanted));
    }
}

TEST(Packing, FindsEveryArrayOfASceneAndLeavesRoomForTheDevicesOwn) {
    const test::Job job(test::Contents::Media);
    uint32_t arrays = 0;
    const Wave wave{.scene = job.compiled.view([&](const ArrayInfo&) { return Place{arrays++, 256}.address(); })};
    const PackedWave packed = pack(wave);
    for (uint32_t buffer = 0; buffer < arrays; ++buffer) {
        const auto* word = std::ranges::find(packed.buffers, buffer);
        ASSERT_NE(word, std::end(packed.buffers)) << buffer;
        EXPECT_EQ(packed.words[word - packed.buffers], 256U);
    }
    EXPECT_LE(arrays + 12, gpu::kMostBuffers);
}

TEST(Packing, TakesNoNumberForAPointer) {
    Wave wave{};
    const auto lookalike = std::bit_cast<uint64_t>(Place{3, 16}.address());
    wave.scene.materials.size = lookalike;
    wave.paths[1].media.columns[1] = static_cast<gpu::Column*>(Place{3, 16}.address());
    const PackedWave packed = pack(wave);
    EXPECT_EQ(packed.buffers[word_of(wave, &wave.scene.materials.size)], PackedWave::kData);
    EXPECT_EQ(packed.words[word_of(wave, &wave.scene.materials.size)], lookalike);
    EXPECT_EQ(packed.buffers[word_of(wave, static_cast<void*>(&wave.paths[1].media.columns[1]))], 3);
    EXPECT_EQ(packed.buffers[word_of(wave, static_cast<void*>(&wave.preview))], PackedWave::kNull) << "the last field";

    gpu::Control on_the_host{};
    wave.control = &on_the_host;
    EXPECT_THROW(pack(wave), DeviceError);
}

float off_by(int places, float value) {
    return std::isnormal(value) ? bits_float(float_bits(value) + uint32_t(places)) : value;
}

TEST(Correction, MendsTheRoughestDivisionAndRootThatOpenClAllows) {
    int inexact = 0;
    for (uint32_t number = 0; number < 200'000; ++number) {
        const float a = gpu::from_1_to_16(number, 0), b = gpu::from_1_to_16(number, 1),
                    c = gpu::from_1_to_16(number, 2);
        for (int places = -3; places <= 3; ++places) {
            const auto divide = [&](float x, float y) { return off_by(places, x / y); };
            const float quotient = gpu::corrected_quotient(a, b, divide);
            const float root = gpu::corrected_root(c, off_by(places, sqrtf(c)), divide);
            ASSERT_NEAR(quotient / (double(a) / b), 1, 1.001 * kRoundoff);
            ASSERT_NEAR(root / std::sqrt(double(c)), 1, 1.001 * kRoundoff);
            inexact += quotient != a / b || root != sqrtf(c) ? 1 : 0;
        }
        if (number < gpu::kSelfTestNumbers) {
            ASSERT_EQ(inexact, 0) << "the self-test would refuse a sound device";
        }
    }
    EXPECT_LT(inexact, 10);
}

TEST(Correction, LeavesSpecialValuesAlone) {
    const float values[] = {0.0F, -0.0F, 1, -3, 1e-44F, 1e-38F, 3e38F, kInfinity, -kInfinity, std::nanf("")};
    const auto same = [](float a, float b) {
        return float_bits(a) == float_bits(b) || (std::isnan(a) && std::isnan(b));
    };
    for (const float a : values) {
        EXPECT_TRUE(same(gpu::corrected_root(a, sqrtf(a), std::divides()), sqrtf(a))) << a;
        for (const float b : values)
            EXPECT_TRUE(same(gpu::corrected_quotient(a, b, std::divides()), a / b)) << a << " " << b;
    }
}

class Cache : public testing::Test {
protected:
    fs::path only_file() const { return fs::directory_iterator(cache_.folder())->path(); }

    const test::TemporaryFolder folder_;
    const ProgramCache cache_{folder_ / "cache/opencl"};
    const ProgramCache::Key key_{"Fold.single", "a driver"};
    const std::string binary_{"a\0binary\n", 9};
};

TEST_F(Cache, GivesBackOnlyWhatWasKeptUnderTheSameKey) {
    EXPECT_EQ(cache_.read(key_), std::nullopt);
    cache_.write(key_, binary_);
    EXPECT_EQ(cache_.read(key_), binary_);
    const fs::path first = only_file();
    const ProgramCache::Key other{key_.name, "b driver"};
    EXPECT_EQ(cache_.read(other), std::nullopt);

    const std::string entry = read_file(first);
    remove(first);
    cache_.write(other, "");
    EXPECT_EQ(cache_.read(other), "");
    replace_file(only_file(), entry);
    EXPECT_EQ(cache_.read(other), std::nullopt) << "as when two keys have one file name";
}

TEST_F(Cache, AnyDamageCountsAsMissing) {
    cache_.write(key_, binary_);
    const std::string entry = read_file(only_file());
    for (size_t i = 0; i < entry.size(); ++i) {
        std::string flipped = entry;
        flipped[i] ^= 4;
        for (const std::string& damaged : {flipped, entry.substr(0, i), entry + entry.substr(i)}) {
            replace_file(only_file(), damaged);
            ASSERT_EQ(cache_.read(key_), std::nullopt) << i;
        }
    }
    cache_.write(key_, binary_);
    EXPECT_EQ(cache_.read(key_), binary_);
}

TEST_F(Cache, NothingThatOthersCouldWriteIsRead) {
    const mode_t usual = umask(0);
    cache_.write(key_, binary_);
    umask(usual);
    EXPECT_EQ(cache_.read(key_), binary_);
    const fs::path file = only_file();
    permissions(file, fs::perms::others_write, fs::perm_options::add);
    EXPECT_EQ(cache_.read(key_), std::nullopt);
    cache_.write(key_, binary_);
    EXPECT_EQ(cache_.read(key_), binary_);
    if (chown(file.c_str(), geteuid() + 1, getegid()) == 0) {
        EXPECT_EQ(cache_.read(key_), std::nullopt);
        cache_.write(key_, binary_);
    }
    for (const fs::path& open_to_all : {cache_.folder(), cache_.folder().parent_path()}) {
        permissions(open_to_all, fs::perms::others_write, fs::perm_options::add);
        const ProgramCache shared(cache_.folder());
        EXPECT_THAT(shared.problem(), HasSubstr("another user could change"));
        EXPECT_EQ(shared.read(key_), std::nullopt);
        permissions(open_to_all, fs::perms::others_write, fs::perm_options::remove);
    }
}

TEST_F(Cache, ALinkIsNeitherFollowedNorWrittenThrough) {
    cache_.write(key_, binary_);
    const fs::path file = only_file(), elsewhere = folder_ / "elsewhere";
    rename(file, elsewhere);
    create_symlink(elsewhere, file);
    EXPECT_EQ(cache_.read(key_), std::nullopt);
    cache_.write(key_, "new");
    EXPECT_EQ(cache_.read(key_), "new");
    EXPECT_TRUE(read_file(elsewhere).ends_with(binary_));
}

TEST_F(Cache, PruningRemovesOnlyEntriesThatHaveLongNotBeenRead) {
    const ProgramCache::Key unread{"Fit.single", "a driver"};
    cache_.write(key_, binary_);
    cache_.write(unread, binary_);
    replace_file(cache_.folder() / "notes.txt", "");
    for (const auto& entry : fs::directory_iterator(cache_.folder()))
        last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::days(61));
    cache_.read(key_);
    cache_.prune();
    EXPECT_EQ(cache_.read(key_), binary_);
    EXPECT_EQ(cache_.read(unread), std::nullopt);
    EXPECT_TRUE(exists(cache_.folder() / "notes.txt"));
}

}  // namespace
}  // namespace glint::opencl
