#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <gmock/gmock.h>

#include "image/convert.h"
#include "image/decoding.h"
#include "image/every_part.h"

namespace glint {
namespace {

using Imath::Box2i;
using testing::ElementsAre;
using testing::HasSubstr;

struct Part {
    std::map<std::string, float> channels;  ///< The first pixel's values; the n-th has n times as much.
    std::string name;
};

std::string exr(const std::vector<Part>& parts, const Imf::Header& common = Imf::Header(1, 1)) {
    std::vector<Imf::Header> headers(parts.size(), common);
    for (size_t i = 0; i < parts.size(); ++i) {
        headers[i].setName(parts[i].name.empty() ? "part" + std::to_string(i) : parts[i].name);
        headers[i].setType(Imf::SCANLINEIMAGE);
        for (const auto& channel : parts[i].channels) headers[i].channels().insert(channel.first, Imf::FLOAT);
    }
    const test::TemporaryFolder folder;
    {
        Imf::MultiPartOutputFile file((folder / "a.exr").c_str(), headers.data(), int(headers.size()));
        const Imath::V2i size = common.dataWindow().size() + Imath::V2i(1);
        for (size_t i = 0; i < parts.size(); ++i) {
            std::map<std::string, std::vector<float>> values;
            Imf::FrameBuffer slices;
            for (const auto& [name, first] : parts[i].channels) {
                for (int n = 1; n <= size.x * size.y; ++n) values[name].push_back(first * float(n));
                slices.insert(name, Imf::Slice::Make(Imf::FLOAT, values[name].data(), common.dataWindow()));
            }
            Imf::OutputPart part(file, int(i));
            part.setFrameBuffer(slices);
            part.writePixels(size.y);
        }
    }
    return read_file(folder / "a.exr");
}

Image image_of(const std::string& file) { return read_image(test::TemporaryFolder().write("a.exr", file)); }

/// The first pixel, which both readers must agree on.
Vec4 pixel_of(const std::string& file) {
    const Vec4 texel = decode_bitmap(file, "").texel(0, 0);
    const Image image = image_of(file);
    EXPECT_EQ(with_w(ColorView(image)[0], image.find("A") ? image.find("A")->values[0] : 1), texel);
    return texel;
}

Part rgb(const std::string& prefix, float red, const std::string& name = "") {
    return {{{prefix + "R", red}, {prefix + "G", 2}, {prefix + "B", 3}}, name};
}

Part joined(Part a, Part b) {
    a.channels.merge(b.channels);
    return a;
}

TEST(Exr, ChannelsByAnyUsualName) {
    EXPECT_EQ(pixel_of(exr({{{{"r", 1}, {"g", 2}, {"b", 3}, {"a", 0.5F}}}})), (Vec4{1, 2, 3, 0.5F}));
    EXPECT_EQ(pixel_of(exr({{{{"sky.red", 1}, {"sky.green", 2}, {"sky.blue", 3}}}})), (Vec4{1, 2, 3, 1}));
    EXPECT_EQ(pixel_of(exr({{{{"R", 1}, {"G", 2}}}})), (Vec4{1, 2, 0, 1}));
    EXPECT_EQ(pixel_of(exr({{{{"V", 4}, {"A", 0.5F}}}})), (Vec4{4, 4, 4, 0.5F}));
    EXPECT_EQ(pixel_of(exr({{{{"View.Mist.Z", 4}}}})), (Vec4{4, 4, 4, 1}));
}

TEST(Exr, ThePictureAmongLayersAndParts) {
    const Vec4 picture{1, 2, 3, 1};
    EXPECT_EQ(pixel_of(exr({joined(rgb("", 1), rgb("color.", 9))})), picture);
    EXPECT_EQ(pixel_of(exr({{{{"Z", 9}}}, rgb("", 1)})), picture);
    EXPECT_EQ(pixel_of(exr({rgb("", 1), joined(rgb("", 9), {{{"A", 0.5F}}})})), picture);
    EXPECT_EQ(pixel_of(exr({rgb("", 9, "diffuse"), rgb("", 1, "rgba")})), picture);
    EXPECT_EQ(pixel_of(exr({rgb("View.AO.", 9), rgb("View.Combined.", 1)})), picture);
    EXPECT_EQ(pixel_of(exr({rgb("View.Combined.", 9), rgb("Composite.Combined.", 1)})), picture);
    EXPECT_EQ(pixel_of(exr({{{{"B", 3}}}, {{{"G", 2}}}, {{{"R", 1}}}, {{{"A", 0.5F}}}})), (Vec4{1, 2, 3, 0.5F}));
    Imf::Header stereo(1, 1);
    Imf::addMultiView(stereo, {"right", "left"});
    EXPECT_EQ(pixel_of(exr({joined(rgb("Combined.left.", 9), rgb("Combined.right.", 1))}, stereo)), picture);
}

TEST(Exr, EveryPartIsReadForAComparison) {
    using Values = std::map<std::string, float>;
    const auto first_pixel = [](const std::vector<Part>& parts) {
        Values values;
        for (const ImageChannel& channel : read_every_part(test::TemporaryFolder().write("a.exr", exr(parts))).channels)
            values[channel.name] = channel.values[0];
        return values;
    };
    EXPECT_EQ(first_pixel({rgb("", 9, "diffuse"), {{{"Z", 7}}}, rgb("", 1, "rgba")}),
              (Values{{"R", 1}, {"G", 2}, {"B", 3}, {"diffuse.R", 9}, {"diffuse.G", 2}, {"diffuse.B", 3}, {"Z", 7}}));
    // Here no picture need be singled out.
    EXPECT_THAT(first_pixel({joined(rgb("diffuse.", 5), rgb("specular.", 6))}),
                testing::AllOf(testing::SizeIs(6), testing::Contains(testing::Pair("specular.R", 6))));
}

TEST(Exr, DoubtIsAnErrorThatNamesTheChoices) {
    EXPECT_THAT(refusal(exr({joined(rgb("diffuse.", 1), rgb("specular.", 1))})),
                testing::ContainsRegex("unclear.*diffuse.*specular"));
    EXPECT_THAT(refusal(exr({{{{"depth", 1}, {"id", 1}}}})), testing::ContainsRegex("neither.*depth.*id"));
}

TEST(Exr, PrimariesBecomeRec709) {
    // Rec. 709's red in ACES2065-1, from the Academy's matrix.
    const Part red{{{"R", 0.439633F}, {"G", 0.089776F}, {"B", 0.017541F}}}, white{{{"R", 1}, {"G", 1}, {"B", 1}}};
    Imf::Header stated(1, 1), flagged(1, 1), named(1, 1), xyz(1, 1);
    Imf::addChromaticities(stated, {{0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F}});
    flagged.insert("acesImageContainerFlag", Imf::IntAttribute(1));
    named.insert("colorInteropID", Imf::StringAttribute("lin_ap0_scene"));
    for (const Imf::Header& header : {stated, flagged, named}) {
        EXPECT_LT(distance(pixel_of(exr({red}, header)), {1, 0, 0, 1}), 1e-4F);
        EXPECT_LT(distance(pixel_of(exr({white}, header)), {1, 1, 1, 1}), 1e-5F);
    }
    Imf::addChromaticities(xyz, {{1, 0}, {0, 1}, {0, 0}, {1.0F / 3, 1.0F / 3}});
    EXPECT_LT(distance(pixel_of(exr({{{{"R", 0.95046F}, {"G", 1}, {"B", 1.08906F}}}}, xyz)), {1, 1, 1, 1}), 1e-4F);

    const Bitmap bitmap = decode_bitmap(exr({rgb("", 1)}, stated), "");
    EXPECT_TRUE(bitmap.mended);
    EXPECT_FALSE(adapted(bitmap, {.color = true}));
    EXPECT_LT(distance(adapted(bitmap, {}).value().texel(0, 0), {1, 2, 3, 1}), 1e-5F);
}

TEST(Exr, UsualOrUnusablePrimariesChangeNothing) {
    for (const Imf::Chromaticities& primaries : {Imf::Chromaticities(), {{0, 0}, {0, 0}, {0, 0}, {0, 0}}}) {
        Imf::Header header(1, 1);
        Imf::addChromaticities(header, primaries);
        EXPECT_EQ(pixel_of(exr({rgb("", 1)}, header)), (Vec4{1, 2, 3, 1}));
        EXPECT_FALSE(decode_bitmap(exr({rgb("", 1)}, header), "").mended);
    }
}

TEST(Exr, TheDisplayWindowIsTheFrame) {
    const auto file = [](const Box2i& data) { return exr({{{{"Y", 1}}}}, Imf::Header(Box2i({5, -1}, {7, 0}), data)); };
    const std::string crop = file({{6, 0}, {7, 0}}), overscan = file({{4, -2}, {8, 1}}), askew = file({{7, 0}, {8, 1}});
    EXPECT_THAT(reds(decode_bitmap(crop, "")), ElementsAre(0, 0, 0, 0, 1, 2));
    EXPECT_THAT(reds(decode_bitmap(overscan, "")), ElementsAre(7, 8, 9, 12, 13, 14));
    EXPECT_THAT(reds(decode_bitmap(askew, "")), ElementsAre(0, 0, 0, 0, 0, 1));
    EXPECT_TRUE(decode_bitmap(crop, "").mended);

    const Image cropped = image_of(crop);
    EXPECT_EQ(std::tuple(cropped.width, cropped.left, cropped.top, cropped.full_width), std::tuple(2, 1, 1, 3));
    EXPECT_THAT(image_of(overscan).find("R")->values, ElementsAre(7, 8, 9, 12, 13, 14));
    EXPECT_THROW(image_of(file({{9, 9}, {9, 9}})), InputError);
    EXPECT_THAT(refusal(exr({rgb("", 1)}, Imf::Header(Box2i({0, 0}, {69999, 0}), Box2i({0, 0}, {0, 0})))),
                HasSubstr("over the limit"));
}

TEST(Exr, ColourIsDividedByAlphaOnlyForACutOut) {
    Image image{4, 1};
    for (const char* name : {"R", "G", "B"}) image.add(name) = {0.2F, 0, 0, 0};
    image.add("A") = {0.25F, 0, 0, 0};
    const test::TemporaryFolder folder;
    write_image(folder / "a.exr", image);
    const Bitmap bitmap = read_bitmap(folder / "a.exr");
    EXPECT_THAT(reds(bitmap), ElementsAre(0.2F, 0, 0, 0));
    EXPECT_THAT(reds(adapted(bitmap, {.color = true, .alpha = true}).value()),
                testing::Pointwise(testing::FloatEq(), {0.8F, 0.8F, 0.0F, 0.8F}));
    EXPECT_FALSE(adapted(bitmap, {.color = true}));
    EXPECT_FALSE(adapted(bitmap, {.alpha = true}));
}

}  // namespace
}  // namespace glint
