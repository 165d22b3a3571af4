#include <gmock/gmock.h>

#include "image/decoding.h"

namespace glint {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Jpeg, StrayBytesBeforeAnyMarkerAreSteppedOver) {
    for (const char* name : {"ramp.jpg", "ramp-progressive.jpg", "ramp-restarts.jpg"}) {
        const std::string file = sample_file(name);
        const Bitmap whole = decode_bitmap(file, name);
        EXPECT_FALSE(whole.mended) << name;
        for (size_t at = file.find('\xFF', 2); at != std::string::npos; at = file.find('\xFF', at + 1)) {
            if (uint8_t(file[at + 1]) < 0xC0) continue;
            const Bitmap bitmap =
                decode_bitmap(std::string(file).insert(at, "stray\0\xFF\0 bytes, many of them"s), name);
            ASSERT_EQ(bitmap.bytes, whole.bytes) << name << " at " << at;
            ASSERT_TRUE(bitmap.mended) << name << " at " << at;
        }
        EXPECT_EQ(decode_bitmap(file + "a trailer", name).bytes, whole.bytes) << name;
    }
}

TEST(Jpeg, OnlyTheClosingMarkerMayBeMissing) {
    for (const char* name : {"ramp.jpg", "ramp-progressive.jpg", "ramp-restarts.jpg"}) {
        const std::string file = sample_file(name);
        EXPECT_EQ(decode_bitmap(file.substr(0, file.size() - 2), name).bytes, decode_bitmap(file, name).bytes) << name;
        EXPECT_THAT(refusal(file.substr(0, file.size() - 4)), HasSubstr("ends before")) << name;
        EXPECT_THAT(refusal(file.substr(0, file.rfind("\xFF\xDA"))), HasSubstr("ends before")) << name;
    }
    const std::string file = sample_file("ramp-restarts.jpg");
    EXPECT_THAT(refusal(file.substr(0, file.find("\xFF\xD0") - 8) + "\xFF\xD9"), HasSubstr("ends before"));
}

TEST(Jpeg, CmykNeedsNoAdobeMarker) {
    std::string file = sample_file("ramp-cmyk.jpg");
    const Bitmap marked = decode_bitmap(file, ""),
                 bare = decode_bitmap(file.replace(file.find("Adobe"), 5, "other"), "");
    EXPECT_EQ(bare.bytes, marked.bytes);
    EXPECT_EQ(std::pair(marked.mended, bare.mended), std::pair(false, true));
}

TEST(Jpeg, SizesAreCheckedFirst) {
    std::string file = sample_file("ramp-progressive.jpg");
    const size_t size = file.find("\xFF\xC2") + 5;
    EXPECT_THAT(refusal(file.replace(size, 4, "\xF0\1\xF0\1")), HasSubstr("over the limit"));
    EXPECT_THAT(refusal(file.replace(size, 4, "\x40\1\x40\1")), HasSubstr("ends before"));
}

}  // namespace
}  // namespace glint
