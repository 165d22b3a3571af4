#include "viewer/model/material_library.h"

#include "edit/draft.h"
#include "viewer/embedded.h"

namespace glint::viewer {

const Scene& library_scene() {
    static const Scene scene = [] {
        Diagnostics none;
        return read_again({}, {.text = std::string(embedded_file("materials.glint.json")), .folder = "/"}, none);
    }();
    return scene;
}

std::string library_definition(uint32_t material) {
    return SceneDraft(library_scene()).material_keys(material)->value_text();
}

}  // namespace glint::viewer
