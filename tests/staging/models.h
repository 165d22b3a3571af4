// Models that are described as scene files, and then treated as if a model file held them.
#pragma once

#include "../render/rendering.h"
#include "import/scene_file/origin.h"

namespace glint::test {

inline Scene described(const std::string& members) {
    const TemporaryFolder folder;
    Diagnostics diagnostics;
    return import_scene(folder.write("scene.json", R"({"version": 1, )" + members + "}"), {}, diagnostics);
}

struct Staged {
    Scene scene;
    RenderOptions options;
    std::string said;

    Image picture() const { return Renderer(open_cpu_device()).render(scene, options).image; }
};

/// Takes the steps of `load_scene`, as for a file of that name.
inline Staged staged(const std::string& members, const std::string& line = "", const char* name = "model.glb") {
    Staged result{described(members), options_of("--size=32x32 --spp=16 " + line)};
    auto& [scene, options, said] = result;
    scene.files = {name};
    SceneOrigin origin = *scene.origin;
    origin.is_scene_file = false;
    scene.origin = std::make_shared<const SceneOrigin>(std::move(origin));
    Diagnostics diagnostics;
    ImportCache cache;
    apply_options(scene, options, diagnostics);
    const Camera camera = choose_camera(scene, options, diagnostics);
    light_and_meter(scene, camera, options, diagnostics, cache);
    scene.active_camera = uint32_t(scene.cameras.size());
    scene.cameras.push_back(camera);
    for (const Diagnostic& entry : diagnostics.entries()) said += to_string(entry) + '\n';
    return result;
}

/// The mean of the four by four pixels from there.
inline Vec3 patch(const Image& image, uint32_t left = 14, uint32_t top = 14) {
    Vec3 sum{0, 0, 0};
    for (uint32_t i = 0; i < 16; ++i) sum += ColorView(image)[(top + i / 4) * image.width + left + i % 4];
    return sum / 16;
}

}  // namespace glint::test
