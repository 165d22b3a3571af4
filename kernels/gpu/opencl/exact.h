// OpenCL may be 2.5 units in the last place off in a division and 3 in a root, and many devices have no option for
// less. Geometry counts on half a unit. One step from the exact remainder (Markstein 1990) comes within a hair of that,
// and gives the correctly rounded result for all but about one number in a million.
#pragma once

#include "kernels/math/portable.h"

namespace glint::gpu {

template <class Divide>
GLINT_HD float corrected_quotient(float a, float b, Divide divide) {
    const float rough = divide(a, b);
    const float error = divide(fmaf(-rough, b, a), b);
    return error != 0 && fabsf(error) < fabsf(rough) ? rough + error : rough;
}

template <class Divide>
GLINT_HD float corrected_root(float x, float rough, Divide divide) {
    const float error = divide(fmaf(-rough, rough, x), 2 * rough);
    return fabsf(error) < rough ? rough + error : rough;
}

}  // namespace glint::gpu
