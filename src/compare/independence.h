// The test of seeds assumes only that the renders are independent. These are the usual ways in which they are not.
#pragma once

#include "image/image.h"

namespace glint {

/// Such as "3 of its 8 renders repeat another". Empty if nothing is amiss.
std::string doubt_of_independence(const Image& stack);

}  // namespace glint
