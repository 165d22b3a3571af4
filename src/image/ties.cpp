#include "image/ties.h"

#include "image/attributes.h"

namespace glint {
namespace {

constexpr const char* kMark = "glint/tiedPixels";

}  // namespace

double tied_pixels(const Image& image) {
    const auto* ties = attribute<double>(image, kMark);
    return ties != nullptr && *ties > 1 ? *ties : 1;
}

void mark_tied_pixels(Image& image, double ties) {
    if (ties > tied_pixels(image)) image.attributes[kMark] = ties;
}

}  // namespace glint
