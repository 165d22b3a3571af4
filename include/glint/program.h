#pragma once

#include "glint/export.h"

/// The `glint` command, which is a `main` that calls this. It takes over the process's signals.
extern "C" GLINT_API int glint_run_program(int argc, char** argv);
