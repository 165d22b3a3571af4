// Small renders through the same steps that `glint render` takes.
#pragma once

#include <gmock/gmock.h>

#include "base/error.h"
#include "render/devices.h"
#include "render/renderer.h"
#include "settings/option_values.h"
#include "staging/load.h"
#include "support/files.h"

namespace glint::test {

/// From words apart by spaces: "--spp=4 --strict".
inline RenderOptions options_of(const std::string& line) {
    std::vector<std::string> words;
    for (const std::string_view word : split_value(line, ' ')) {
        if (!word.empty()) words.emplace_back(word);
    }
    return from_arguments(words);
}

inline std::filesystem::path cornell_box() { return source_dir() / "assets/cornell-box/cornell-box.obj"; }
inline const std::string kCornellView = "--look-from=0,1,3.9 --look-at=0,1,0 --fov=38 ";

inline RenderResult render(const std::filesystem::path& file, const std::string& line, const RenderHooks& hooks = {}) {
    const RenderOptions options = options_of("--device=cpu --size=24x16 --spp=8 --max-bounces=4 " + line);
    Diagnostics diagnostics;
    return Renderer(open_device(options, diagnostics)).render(load_scene(file, options, diagnostics), options, hooks);
}

inline RenderResult render_cornell(const std::string& line, const RenderHooks& hooks = {}) {
    return render(cornell_box(), kCornellView + line, hooks);
}

inline const std::vector<float>& channel(const Image& image, std::string_view name) {
    const ImageChannel* found = image.find(std::string(name));
    if (found == nullptr) throw std::runtime_error("the image has no channel " + std::string(name));
    return found->values;
}

inline void expect_identical(const Image& image, const Image& expected) {
    ASSERT_EQ(image.channels.size(), expected.channels.size());
    for (const ImageChannel& wanted : expected.channels) {
        EXPECT_TRUE(channel(image, wanted.name) == wanted.values) << wanted.name;
    }
}

/// The message of the Error that `action` throws.
template <class Error = InputError>
std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(accepted)";
}

}  // namespace glint::test
