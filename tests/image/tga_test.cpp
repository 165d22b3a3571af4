#include <gmock/gmock.h>

#include "image/decoding.h"

namespace glint {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

/// Two by two pixels. `palette` is its first index, length and bits; `data` starts with its entries.
std::string tga(char type, char bits, char descriptor, const std::string& data, const std::string& palette = "") {
    return std::string{2, char(!palette.empty()), type} + (palette.empty() ? std::string(5, '\0') : palette) +
           "\0\0\0\0\2\0\2\0"s + bits + descriptor + "id" + data;
}

std::string with_alpha_type(const std::string& file, char type) {
    return file + std::string(494, '\0') + type + char(file.size()) + std::string(7, '\0') + "TRUEVISION-XFILE.\0"s;
}

Bitmap decode(const std::string& file) { return decode_bitmap(file, ""); }

TEST(Tga, StartsInAnyCorner) {
    EXPECT_THAT(decode(tga(3, 8, 0x00, "\1\2\3\4")).bytes, ElementsAre(3, 4, 1, 2));
    EXPECT_THAT(decode(tga(3, 8, 0x10, "\1\2\3\4")).bytes, ElementsAre(4, 3, 2, 1));
    EXPECT_THAT(decode(tga(3, 8, 0x20, "\1\2\3\4")).bytes, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(decode(tga(3, 8, 0x30, "\1\2\3\4")).bytes, ElementsAre(2, 1, 4, 3));
    EXPECT_TRUE(decode(tga(3, 8, 0x10, "\1\2\3\4")).mended);
    EXPECT_FALSE(decode(tga(3, 8, 0x20, "\1\2\3\4")).mended);
}

TEST(Tga, RunsCrossRows) {
    EXPECT_THAT(decode(tga(11, 16, 0x38, "\x82\1\2\0\3\4"s)).bytes, ElementsAre(1, 2, 1, 2, 3, 4, 1, 2));
    EXPECT_EQ(decode(tga(10, 16, 0x21, "\x83\x1F\x7C")).texel(1, 1), (Vec4{1, 0, 1, 1}));
    EXPECT_THAT(refusal(tga(11, 8, 0, "\x82\1")), testing::HasSubstr("ends before"));
}

TEST(Tga, APaletteStartsAtItsFirstIndexAndMayGoUnused) {
    const std::string entries = "\0\0\xFF\0\0\x33"s, palette = "\5\0\2\0\x18"s;
    EXPECT_THAT(reds(decode(tga(1, 8, 0x20, entries + "\5\6\6\5", palette))), ElementsAre(1, 0.2F, 0.2F, 1));
    EXPECT_THAT(reds(decode(tga(10, 24, 0x20, entries + "\x83\0\0\x66"s, palette))), testing::Each(0.4F));
}

TEST(Tga, AlphaIsPaddingIfUndeclaredAndAllZero) {
    const auto file = [](char descriptor, char alpha) { return tga(10, 32, descriptor, "\x83\0\0\x33"s + alpha); };
    EXPECT_EQ(decode(file(0, 0)).texel(0, 0).w, 1);
    EXPECT_EQ(decode(file(8, 0)).texel(0, 0).w, 0);
    EXPECT_EQ(decode(file(0, 0x66)).texel(0, 0), (Vec4{0.2F, 0, 0, 0.4F}));
    EXPECT_EQ(decode(with_alpha_type(file(8, 0), 0)).texel(0, 0).w, 1);
    EXPECT_EQ(decode(with_alpha_type(file(8, 0x33), 4)).texel(0, 0), (Vec4{1, 0, 0, 0.2F}));
}

}  // namespace
}  // namespace glint
