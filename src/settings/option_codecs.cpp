#include "settings/option_codecs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "image/bitmap.h"
#include "image/image.h"
#include "settings/option_values.h"

namespace glint {

ImageSize parse_size(std::string_view text) {
    const size_t cross = text.find_first_of("xX,");
    const auto parts = split_value(text, cross == std::string_view::npos ? 'x' : text[cross]);
    if (parts.size() != 2) refuse_value("WxH, as in 1920x1080", text);
    const ImageSize size{parse_whole_number(parts[0], 1, kMaxImageSide),
                         parse_whole_number(parts[1], 1, kMaxImageSide)};
    if (uint64_t{size.width} * size.height > kMaxImagePixels) {
        refuse_value(fmt::format("at most {} pixels", kMaxImagePixels), text);
    }
    return size;
}

PixelRegion parse_crop(std::string_view text) {
    const auto parts = split_value(text, ',');
    if (parts.size() != 4) refuse_value("X,Y,W,H in pixels from the top left", text);
    return {parse_whole_number(parts[0], 0, kMaxImageSide), parse_whole_number(parts[1], 0, kMaxImageSide),
            parse_whole_number(parts[2], 1, kMaxImageSide), parse_whole_number(parts[3], 1, kMaxImageSide)};
}

SampleRange parse_sample_range(std::string_view text) {
    const auto parts = split_value(text, ':');
    if (parts.size() != 2) refuse_value("A:B, as in 0:64", text);
    const uint32_t first = parse_whole_number(parts[0], 0, kMaxSamples);
    const uint32_t end = parse_whole_number(parts[1], 0, kMaxSamples);
    if (end <= first) refuse_value("A:B with A below B", text);
    return {first, end - first};
}

FrameRange parse_frame_range(std::string_view text) {
    const auto steps = split_value(text, 'x');
    const auto ends = split_value(steps[0], '-');
    if (steps.size() > 2 || ends.size() > 2 || text.find(':') != std::string_view::npos) {
        refuse_value("all, N, FIRST-LAST or FIRST-LASTxSTEP", text);
    }
    FrameRange range;
    if (steps.size() == 2) range.step = parse_whole_number(steps[1], 1, kLastFrame);
    if (steps[0] == "all") return range;
    range.first = parse_whole_number(ends.front(), 0, kLastFrame);
    range.last = parse_whole_number(ends.back(), range.first, kLastFrame);
    return range;
}

DeviceChoice parse_device(std::string_view text) {
    if (const auto word = std::ranges::find(kDeviceWords, text); word != kDeviceWords.end())
        return {DeviceChoice::Kind(word - kDeviceWords.begin())};
    if (!text.starts_with("cuda:") && !text.starts_with("opencl:"))
        refuse_value("auto, cpu, cuda, cuda:I,J, cuda:all, opencl, opencl:I,J or opencl:all", text);
    DeviceChoice choice = parse_device(text.substr(0, text.find(':')));
    for (const std::string_view part : split_value(text.substr(text.find(':') + 1), ',')) {
        const int card = int(parse_whole_number(part, 0, 1023));
        if (std::ranges::count(choice.cards, card) > 0) refuse_value("each card once", text);
        choice.cards.push_back(card);
    }
    return choice;
}

std::set<Aov> parse_aovs(std::string_view text) {
    constexpr size_t kAll = kAovNames.size() - 1;
    std::set<Aov> aovs;
    for (const std::string_view name : split_value(text, ',')) {
        std::string dashed(name);
        std::ranges::replace(dashed, '_', '-');
        const size_t chosen = parse_choice(dashed, kAovNames);
        if (chosen != kAll) aovs.insert(Aov(chosen));
        // Not the labels of a dataset, which may need more than the scene.
        for (size_t aov = 0; chosen == kAll && aov < size_t(Aov::Instance); ++aov) aovs.insert(Aov(aov));
    }
    return aovs;
}

std::string to_text(Vec3 vector) { return fmt::format("{},{},{}", vector.x, vector.y, vector.z); }
std::string to_text(const Vec3d& point) { return fmt::format("{},{},{}", point.x, point.y, point.z); }
std::string to_text(ImageSize size) { return fmt::format("{}x{}", size.width, size.height); }
std::string to_text(SampleRange range) { return fmt::format("{}:{}", range.first, range.end()); }

std::string to_text(PixelRegion region) {
    return fmt::format("{},{},{},{}", region.x, region.y, region.width, region.height);
}

std::string to_text(const FrameRange& range) {
    const std::string ends = range.last ? fmt::format("{}-{}", range.first, *range.last) : "all";
    return range.step == 1 ? ends : fmt::format("{}x{}", ends, range.step);
}

std::string to_text(const DeviceChoice& device) {
    const std::string_view word = kDeviceWords[size_t(device.kind)];
    return device.cards.empty() ? std::string(word) : fmt::format("{}:{}", word, fmt::join(device.cards, ","));
}

std::string to_text(const std::set<Aov>& aovs) {
    std::string text;
    for (const Aov aov : aovs) text += (text.empty() ? "" : ",") + std::string(kAovNames[size_t(aov)]);
    return text;
}

}  // namespace glint
