// The files in data/ were written by Pillow, so that the decoders are not only checked against our own encoders.
#include <ImfRgbaFile.h>
#include <ImfTiledRgbaFile.h>
#include <gmock/gmock.h>

#include <random>

#include "image/decoding.h"

namespace glint {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// One file of each format that can be read.
std::map<std::string, std::string> every_format() {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(test::source_dir() / "tests/image/data")) {
        files[entry.path().filename()] = read_file(entry.path());
    }
    const test::TemporaryFolder folder;
    const Image image = read_image(test::source_dir() / "tests/image/data/ramp.png");
    for (const char* name : {"ramp.exr", "ramp.hdr", "ramp.pfm"}) {
        write_image(folder / name, image);
        files[name] = read_file(folder / name);
    }
    return files;
}

TEST(Decode, EveryIntegerFormatGivesTheSamePicture) {
    const std::tuple<const char*, bool, float> files[] = {
        {"ramp.png", true, 0},       {"ramp.webp", true, 0},         {"ramp.tga", true, 0},
        {"ramp.bmp", false, 0},      {"ramp.ppm", false, 0},         {"ramp.gif", false, 0},
        {"ramp.jpg", false, 4},      {"ramp-palette.png", false, 0}, {"ramp-progressive.jpg", false, 4},
        {"ramp-cmyk.jpg", false, 4}, {"ramp.tif", true, 0},          {"ramp-jpeg.tif", false, 4}};
    for (const auto& [name, has_alpha, steps] : files) {
        const Bitmap bitmap = decode_bitmap(sample_file(name), name);
        ASSERT_EQ(std::tuple(bitmap.width, bitmap.height, bitmap.type), std::tuple(16, 12, SampleType::U8)) << name;
        for (uint32_t i = 0; i < 16 * 12; ++i) {
            const uint32_t x = i % 16, y = i / 16;
            const Vec4 texel = bitmap.texel(x, y) * 255;
            ASSERT_LE(max_component(abs(texel.xyz() - Vec3{float(16 * x), float(20 * y), 128})), steps + 0.01F) << name;
            ASSERT_NEAR(texel.w, has_alpha ? 255 - 8 * x : 255, 0.01) << name;
        }
    }
}

TEST(Decode, SixteenBitsAreKept) {
    const Bitmap bitmap = decode_bitmap(sample_file("grey16.png"), "");
    EXPECT_EQ(std::tuple(bitmap.type, bitmap.channels), std::tuple(SampleType::U16, 1));
    EXPECT_EQ(bitmap.texel(3, 5).y, 12008.0F / 65535);
}

TEST(Decode, NetpbmHonoursItsMaximumAndByteOrder) {
    EXPECT_THAT(reds(decode_bitmap("P2 # a comment\r\n3 1\r\n5\r\n0 1 5", "")), testing::ElementsAre(0, 0.2F, 1));
    EXPECT_THAT(reds(decode_bitmap("P5 1 1 65535\n\x01\x02", "")), testing::ElementsAre(258.0F / 65535));
    EXPECT_THAT(reds(decode_bitmap("Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s, "")), testing::ElementsAre(2, 1));
    EXPECT_THAT(reds(decode_bitmap("Pf\r\n1 1\r\n-1\r\n\0\0\x80\x3f"s, "")), testing::ElementsAre(1));
}

TEST(Decode, RadianceInAnyOrientationAndWithOldRuns) {
    const auto decode = [](const std::string& resolution, const std::string& pixels) {
        return reds(decode_bitmap("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n" + resolution + "\n" + pixels, ""));
    };
    const std::string pixels = "\1\0\0\x88\2\0\0\x88\3\0\0\x88\4\0\0\x88"s;
    EXPECT_THAT(decode("-Y 2 +X 2", pixels), testing::ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(decode("+Y 2 -X 2", pixels), testing::ElementsAre(4, 3, 2, 1));
    EXPECT_THAT(decode("+X 2 -Y 2", pixels), testing::ElementsAre(1, 3, 2, 4));
    EXPECT_THAT(decode("-Y 1 +X 3", "\7\0\0\x89\1\1\1\2"s), testing::ElementsAre(14, 14, 14));
}

TEST(Decode, ExrInTilesInGreyAndInLuminanceWithChroma) {
    const test::TemporaryFolder folder;
    const std::vector<Imf::Rgba> pixels(size_t{8} * 8, Imf::Rgba(2, 1, 0.5F));
    {
        Imf::TiledRgbaOutputFile file((folder / "tiles.exr").c_str(), 8, 8, 4, 4, Imf::ONE_LEVEL);
        file.setFrameBuffer(pixels.data(), 1, 8);
        file.writeTiles(0, 1, 0, 1);
    }
    for (const auto& [name, channels] : {std::pair("chroma.exr", Imf::WRITE_YC), std::pair("grey.exr", Imf::WRITE_Y)}) {
        Imf::RgbaOutputFile file((folder / name).c_str(), 8, 8, channels);
        file.setFrameBuffer(pixels.data(), 1, 8);
        file.writePixels(8);
    }
    for (const auto& [name, color] :
         {std::pair("tiles.exr", Vec3{2, 1, 0.5F}), std::pair("chroma.exr", Vec3{2, 1, 0.5F}),
          std::pair("grey.exr", splat(1.1765F))}) {
        EXPECT_LT(length(read_bitmap(folder / name).texel(5, 6).xyz() - color), 0.05F) << name;
        EXPECT_LT(length(ColorView(read_image(folder / name))[40] - color), 0.05F) << name;
    }
}

TEST(Decode, BlendersCombinedPassIsThePicture) {
    Image image{1, 1};
    for (const char* name : {"View.AO.R", "View.AO.G", "View.AO.B", "View.Combined.G", "View.Combined.B"})
        image.add(name);
    image.add("View.Combined.R") = {3};
    EXPECT_EQ(ColorView(as_stored("a.exr", image))[0], (Vec3{3, 0, 0}));
}

TEST(Decode, ATruncatedFileIsRefusedOrWhole) {
    for (const auto& [name, bytes] : every_format()) {
        const Bitmap whole = decode_bitmap(bytes, name);
        for (size_t size = 0; size < bytes.size(); size += 1 + size / 200) {
            const std::string_view start(bytes.data(), size);
            const std::string message = refusal(start);
            // What follows the pixels, such as TGA's footer, may be missing.
            ASSERT_TRUE(message.empty() ? decode_bitmap(start, name).bytes == whole.bytes
                                        : message.starts_with("name: "))
                << name << " cut to " << size;
        }
    }
}

TEST(Decode, ADamagedFileIsRefusedOrConsistent) {
    std::mt19937 random(1);
    for (const auto& [name, bytes] : every_format()) {
        for (int trial = 0; trial < 100; ++trial) {
            std::string damaged = bytes;
            char& byte = damaged[random() % damaged.size()];
            byte = char(byte ^ 1 << random() % 8);
            if (!refusal(damaged).empty()) continue;
            const Bitmap bitmap = decode_bitmap(damaged, name);
            ASSERT_EQ(bitmap.bytes.size(), bitmap.sample_bytes() * bitmap.width * bitmap.height * bitmap.channels);
        }
    }
}

TEST(Decode, SizesAreCheckedFirst) {
    EXPECT_THAT(refusal("PF 70000 1 -1\n"), HasSubstr("over the limit"));
    EXPECT_THAT(refusal("P6 0 1 255\n"), HasSubstr("cannot be 0x1"));
    EXPECT_THAT(refusal("#?RADIANCE\n\n-Y 60000 +X 60000\n"), HasSubstr("over the limit"));
    EXPECT_THAT(refusal("#?RADIANCE\n\n-Y 16384 +X 32768\n"), HasSubstr("ends before"));
    std::string png = sample_file("ramp.png"), exr = every_format().at("ramp.exr"), tga = sample_file("ramp.tga");
    png[17] = 2;
    exr[exr.find("dataWindow") + 31] = 2;
    EXPECT_THAT(refusal(png), HasSubstr("over the limit"));
    EXPECT_THAT(refusal(exr), HasSubstr("over the limit"));
    EXPECT_THAT(refusal(tga.replace(12, 4, "\0\x50\0\x50"s)), HasSubstr("ends before"));
}

TEST(Decode, SaysWhatAStrangeFileIs) {
    EXPECT_EQ(refusal(""), "name: the file is empty");
    EXPECT_THAT(refusal("DDS |"), HasSubstr("DDS images are not supported"));
    EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
    EXPECT_THAT(refusal("some words that are no picture"), HasSubstr("not an image"));
}

}  // namespace
}  // namespace glint
