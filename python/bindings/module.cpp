// glint._core: include/glint, with keys as JSON text. The package's Python gives it its names and types.
#include "calls.h"

NB_MODULE(_core, module) {
    // A program may hold a scene in a thread or a cycle until it exits.
    nanobind::set_leak_warnings(false);
    bindings::bind_calls(module);
    bindings::bind_scene(module);
    bindings::bind_frame(module);
}
