// `write_image` in memory, for outputs whose names do not tell their format. An extension is such as ".png".
#pragma once

#include "image/image.h"

namespace glint {

bool is_output_format(const std::string& extension);

std::string encode_image(const std::string& extension, const Image& image, const ImageEncoding& encoding);

}  // namespace glint
