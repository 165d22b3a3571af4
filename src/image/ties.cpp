#include "image/ties.h"

namespace glint {
namespace {

constexpr const char* kMark = "glint/tiedPixels";

}  // namespace

double tied_pixels(const Image& image) {
    const auto found = image.attributes.find(kMark);
    const double* ties = found == image.attributes.end() ? nullptr : std::get_if<double>(&found->second);
    return ties != nullptr && *ties > 1 ? *ties : 1;
}

void mark_tied_pixels(Image& image, double ties) {
    if (ties > tied_pixels(image)) image.attributes[kMark] = ties;
}

}  // namespace glint
