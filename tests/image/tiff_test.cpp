#include <gmock/gmock.h>
#include <tiffio.h>

#include <map>

#include "image/decoding.h"

namespace glint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Tags = std::map<uint32_t, int>;

/// A file whose strips or tiles are `blocks`. By default it is grey, and three pixels by two.
template <class T>
std::string tiff(Tags tags, std::vector<std::vector<T>> blocks, const char* mode = "w") {
    tags.insert({{TIFFTAG_IMAGEWIDTH, 3},
                 {TIFFTAG_IMAGELENGTH, 2},
                 {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(T)},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                 {TIFFTAG_SAMPLEFORMAT, std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT}});
    const test::TemporaryFolder folder;
    TIFF* file = TIFFOpen((folder / "a.tif").c_str(), mode);
    for (const auto& [tag, value] : tags) {
        const auto kind = uint16_t(value);
        tag == TIFFTAG_EXTRASAMPLES ? TIFFSetField(file, tag, 1, &kind) : TIFFSetField(file, tag, value);
    }
    if (tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE) {
        const uint16_t red[] = {0, 0x3333, 0x6600, 0xFFFF}, none[4] = {};
        TIFFSetField(file, TIFFTAG_COLORMAP, red, none, none);
    }
    const auto write = TIFFIsTiled(file) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (uint32_t i = 0; i < blocks.size(); ++i)
        write(file, i, blocks[i].data(), tmsize_t(blocks[i].size() * sizeof(T)));
    TIFFClose(file);
    return read_file(folder / "a.tif");
}

template <class T>
Bitmap decode(const Tags& tags, const std::vector<std::vector<T>>& blocks, const char* mode = "w") {
    return decode_bitmap(tiff(tags, blocks, mode), "");
}

template <class T>
Vec4 one_texel(Tags tags, const std::vector<T>& samples) {
    tags.insert({{TIFFTAG_IMAGEWIDTH, 1}, {TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_SAMPLESPERPIXEL, samples.size()}});
    return decode<T>(tags, {samples}).texel(0, 0);
}

TEST(Tiff, EveryOrientationComesOutUpright) {
    const std::vector<uint8_t> upright[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                            {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                            {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
    for (int tag = 1; tag <= 8; ++tag) {
        const Bitmap bitmap = decode<uint8_t>({{TIFFTAG_ORIENTATION, tag}}, {upright[0]});
        EXPECT_EQ(bitmap.bytes, upright[tag - 1]) << tag;
        EXPECT_EQ(bitmap.width, tag <= 4 ? 3 : 2) << tag;
    }
}

TEST(Tiff, DepthSurvivesCompressionAndByteOrder) {
    for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
            const Tags tags{{TIFFTAG_COMPRESSION, compression}, {TIFFTAG_ROWSPERSTRIP, 1}};
            EXPECT_EQ(decode<uint16_t>(tags, {{1, 2, 3}, {4, 5, 258}}, mode).texel(2, 1).x, 258.0F / 65535);
            EXPECT_EQ(decode<float>(tags, {{1, 2, 3}, {4, 5, 1e6F}}, mode).texel(2, 1).x, 1e6F);
        }
    }
    EXPECT_EQ(one_texel<double>({}, {2.5}).x, 2.5F);
    EXPECT_EQ(one_texel<uint16_t>({{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}, {0x4000}).x, 2);
    EXPECT_EQ(one_texel<uint16_t>({{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}, {0x7FFF}).x, 1);
    EXPECT_EQ(one_texel<uint32_t>({}, {0x33333333}).x, 0.2F);
}

TEST(Tiff, PlanesInTilesThatOverhang) {
    std::vector<std::vector<uint8_t>> tiles;
    for (uint8_t value = 1; value <= 6; ++value) tiles.emplace_back(16 * 16, value);
    const Bitmap bitmap = decode({{TIFFTAG_IMAGEWIDTH, 17},
                                  {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                  {TIFFTAG_SAMPLESPERPIXEL, 3},
                                  {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                  {TIFFTAG_TILEWIDTH, 16},
                                  {TIFFTAG_TILELENGTH, 16}},
                                 tiles);
    EXPECT_THAT(std::vector(bitmap.bytes.end() - 6, bitmap.bytes.end()), ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(Tiff, PackedBitsPalettesAndInks) {
    EXPECT_THAT(reds(decode<uint8_t>({{TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}},
                                     {{0x80, 0x60}})),
                ElementsAre(0, 1, 1, 1, 0, 0));
    EXPECT_THAT(
        reds(decode<uint8_t>({{TIFFTAG_BITSPERSAMPLE, 2}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}, {{0x18, 0xC0}})),
        ElementsAre(0, 0.2F, 0.4F, 1, 0, 0));
    EXPECT_EQ(one_texel<uint8_t>({{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}}, {255, 0, 0, 204}),
              (Vec4{0, 0.2F, 0.2F, 1}));
}

TEST(Tiff, IntegerAlphaIsMadeStraight) {
    const auto tags = [](int kind) {
        return Tags{{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_EXTRASAMPLES, kind}};
    };
    const std::vector<uint8_t> samples{51, 0, 0, 51};
    EXPECT_EQ(one_texel(tags(EXTRASAMPLE_ASSOCALPHA), samples), (Vec4{1, 0, 0, 0.2F}));
    EXPECT_EQ(one_texel(tags(EXTRASAMPLE_UNASSALPHA), samples), (Vec4{0.2F, 0, 0, 0.2F}));
    EXPECT_EQ(one_texel(tags(EXTRASAMPLE_UNSPECIFIED), samples), (Vec4{0.2F, 0, 0, 0.2F}));
}

TEST(Tiff, FloatAlphaSaysWhichItIs) {
    const test::TemporaryFolder folder;
    for (const auto& [kind, red] : {std::pair(EXTRASAMPLE_ASSOCALPHA, 3.0F), std::pair(EXTRASAMPLE_UNASSALPHA, 1.5F)}) {
        const Tags tags{{TIFFTAG_IMAGEWIDTH, 1}, {TIFFTAG_SAMPLESPERPIXEL, 2}, {TIFFTAG_EXTRASAMPLES, kind}};
        EXPECT_EQ(ColorView(read_image(folder.write("a.tif", tiff<float>(tags, {{3, 0.5F, 0, 0}}))))[0].x, red);
    }
}

TEST(Tiff, BadFilesAreRefusedInSilence) {
    const auto claiming = [](int width, int height) {
        return tiff<uint8_t>(
            {{TIFFTAG_IMAGEWIDTH, width}, {TIFFTAG_IMAGELENGTH, height}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}},
            {{1}});
    };
    const std::string huge = claiming(60000, 60000), hollow = claiming(4000, 4000), whole = sample_file("ramp.tif");
    testing::internal::CaptureStderr();
    EXPECT_THAT(refusal(huge), HasSubstr("over the limit"));
    EXPECT_THAT(refusal(hollow), HasSubstr("cannot decode the TIFF"));
    EXPECT_THAT(refusal(whole.substr(0, 20)), HasSubstr("cannot decode the TIFF"));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace glint
