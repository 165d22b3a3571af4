// glint as a library. docs/library.md is its manual.
#pragma once

#include "glint/error.h"
#include "glint/render.h"

namespace glint {
using namespace api;
}
