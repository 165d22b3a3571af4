#include "compare/render_stack.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "compare/channels.h"
#include "image/attributes.h"
#include "image/codecs.h"
#include "image/every_part.h"

namespace glint {
namespace {

constexpr const char* kCountAttribute = "glint/seeds/count";
constexpr const char* kPrecisionAttribute = "glint/seeds/precision";
constexpr const char* kPrecisionNames[] = {"float", "half", "integer"};

std::string stacked_name(size_t render, const std::string& name) {
    return fmt::format("{}{}.{}", kStackPrefix, render, name);
}

}  // namespace

void RenderStack::add(const std::string& name, Image render) {
    std::erase_if(render.channels, [](const ImageChannel& channel) { return is_statistic(channel.name); });
    // A PNG may have alpha only if some pixel needs it.
    if (!render.find("A")) std::ranges::fill(render.add("A"), 1.0F);
    std::ranges::sort(render.channels, {}, &ImageChannel::name);
    std::vector<std::string> names;
    names.reserve(render.channels.size());
    for (const ImageChannel& channel : render.channels) names.push_back(channel.name);
    if (count_ == 0) {
        stack_ = {render.width, render.height, render.left, render.top, render.full_width, render.full_height};
        stack_.precision = render.precision;
        names_ = names;
        first_ = name;
    }
    naming_errors(name, [&] {
        if (const std::string clash = region_clash(stack_, render); !clash.empty()) {
            throw InputError(fmt::format("it is not the image that {} is: {}", first_, clash));
        }
        if (names != names_) throw InputError("its channels are not those of " + first_);
        if (render.precision != stack_.precision) throw InputError("its precision is not that of " + first_);
        if (count_ == kMaxStackedRenders || (count_ + 2) * names.size() > kMaxComparedChannels) {
            throw InputError(fmt::format("it is over the limit of {} renders and {} channels in all",
                                         kMaxStackedRenders, kMaxComparedChannels));
        }
        check_image_size(render.width, render.height, (count_ + 2) * names.size());
    });
    for (ImageChannel& channel : render.channels) {
        const bool exact = channel.exact || render.precision != Precision::Half;
        stack_.channels.push_back({stacked_name(count_, channel.name), std::move(channel.values), exact});
    }
    ++count_;
}

Image RenderStack::finish() && {
    for (size_t c = 0; c < names_.size(); ++c) {
        std::vector<float>& mean = stack_.add(names_[c], true);
        for (size_t i = 0; i < mean.size(); ++i) {
            double sum = 0;
            for (size_t k = 0; k < count_; ++k) sum += stack_.channels[k * names_.size() + c].values[i];
            mean[i] = float(sum / double(count_));
        }
    }
    stack_.attributes[kCountAttribute] = int(count_);
    stack_.attributes[kPrecisionAttribute] = kPrecisionNames[size_t(stack_.precision)];
    stack_.precision = Precision::Float;
    return std::move(stack_);
}

size_t stacked_renders(const Image& image) {
    const int* count = attribute<int>(image, kCountAttribute);
    // A program that keeps only the picture may still copy the header.
    if (!count || *count < 1 || !image.find(stacked_name(0, "R"))) return 0;
    return std::min(size_t(*count), kMaxStackedRenders);
}

Precision render_precision(const Image& image) {
    const std::string* name = stacked_renders(image) > 0 ? attribute<std::string>(image, kPrecisionAttribute) : nullptr;
    const auto found = name ? std::ranges::find(kPrecisionNames, *name) : std::end(kPrecisionNames);
    return found == std::end(kPrecisionNames) ? image.precision : Precision(found - kPrecisionNames);
}

std::vector<std::span<const float>> stacked_channel(const Image& stack, const std::string& name) {
    std::vector<std::span<const float>> renders;
    for (size_t k = 0, count = stacked_renders(stack); k < count; ++k) {
        const ImageChannel* channel = stack.find(stacked_name(k, name));
        if (!channel) throw InputError("the stack of renders lacks the channel " + quote(stacked_name(k, name)));
        renders.emplace_back(channel->values);
    }
    return renders;
}

}  // namespace glint
