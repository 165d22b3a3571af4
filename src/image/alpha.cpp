#include "image/alpha.h"

namespace glint {
namespace {

constexpr const char* kMark = "glint/transparent";

}  // namespace

void mark_background(Image& image, bool transparent) { image.attributes[kMark] = int(transparent); }

const ImageChannel* shown_alpha(const Image& image) {
    const auto mark = image.attributes.find(kMark);
    const bool shown = mark == image.attributes.end() ? is_transparent(image) : mark->second == ImageAttribute(1);
    return shown ? image.find("A") : nullptr;
}

}  // namespace glint
