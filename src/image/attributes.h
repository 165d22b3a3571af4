#pragma once

#include "image/image.h"

namespace glint {

/// Null unless the header has an entry of this name and type.
template <class T>
const T* attribute(const Image& image, const std::string& name) {
    const auto found = image.attributes.find(name);
    return found == image.attributes.end() ? nullptr : std::get_if<T>(&found->second);
}

}  // namespace glint
