// What the tests of reading, editing and saving scene files share.
#pragma once

#include <tuple>
#include <utility>

#include "base/files.h"
#include "edit/save_scene.h"
#include "import/importing.h"

namespace glint::test {

inline const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";

inline void expect_same_texture(Texture a, const Texture& b) {
    ASSERT_EQ(a.bitmap == nullptr, b.bitmap == nullptr);
    if (a.bitmap) {
        EXPECT_EQ(a.bitmap->texel(0, 0), b.bitmap->texel(0, 0));
    }
    a.bitmap = b.bitmap;
    a.file = b.file;
    EXPECT_EQ(a, b);
}

/// Equal but for how materials and textures are numbered.
inline void expect_same_material(const Scene& first, uint32_t i, const Scene& second, uint32_t j) {
    ASSERT_EQ(i == kNone, j == kNone);
    if (i == kNone) return;
    Material a = first.materials[i];
    const Material& b = second.materials[j];
    for (uint32_t p = 0; p < kParamCount; ++p) {
        ASSERT_EQ(a.inputs[p].textured(), b.inputs[p].textured());
        if (a.inputs[p].textured())
            expect_same_texture(first.textures[a.inputs[p].texture], second.textures[b.inputs[p].texture]);
        a.inputs[p].texture = b.inputs[p].texture;
    }
    expect_same_material(first, std::exchange(a.back, b.back), second, b.back);
    for (size_t k = 0; k < 2; ++k)
        expect_same_material(first, std::exchange(a.blend[k], b.blend[k]), second, b.blend[k]);
    EXPECT_EQ(a, b) << a.name;
}

inline void expect_same_scene(const Scene& first, const Scene& second) {
    ASSERT_EQ(first.objects.size(), second.objects.size());
    for (size_t i = 0; i < first.objects.size(); ++i) {
        Object a = first.objects[i];
        const Object& b = second.objects[i];
        expect_same_material(first, std::exchange(a.material, b.material), second, b.material);
        if (a.shape == Shape::Mesh) {
            const Mesh &one = *first.meshes[std::exchange(a.mesh, b.mesh)], &other = *second.meshes[b.mesh];
            EXPECT_EQ(std::tie(one.positions, one.normals, one.tangents, one.uvs, one.colors),
                      std::tie(other.positions, other.normals, other.tangents, other.uvs, other.colors));
            EXPECT_EQ(area(one), area(other));
            EXPECT_EQ(one.faceted_shadows, other.faceted_shadows);
        }
        EXPECT_EQ(a, b) << a.name;
    }
    EXPECT_EQ(std::tie(first.lights, first.fog, first.cameras, first.active_camera, first.settings),
              std::tie(second.lights, second.fog, second.cameras, second.active_camera, second.settings));
    Sky sky = first.sky;
    expect_same_texture({.bitmap = std::exchange(sky.map, second.sky.map)}, {.bitmap = second.sky.map});
    sky.file = second.sky.file;
    EXPECT_EQ(sky, second.sky);
}

class SceneFile : public Importing {
protected:
    Scene version_1() { return open(source_dir() / "tests/import/data/version-1.glint.json"); }

    Scene painted_triangle() {
        folder.write("work/model/paint.png", png({1, 2, 3}));
        folder.write("work/model/a.mtl", "newmtl paint\nmap_Kd paint.png\n");
        return open("work/model/a.obj", kTriangle);
    }

    /// Returns the saved text.
    std::string expect_round_trip(const Scene& scene, const std::string& name = "saved.glint.json") {
        save_scene(scene, folder / name);
        expect_same_scene(scene, open(folder / name));
        EXPECT_THAT(said, testing::Not(testing::HasSubstr("warning")));
        return read_file(folder / name);
    }

    std::string refusal_of(const std::string& members) {
        return refusal("a.json", "{\"version\": 1,\n" + members + "}");
    }
};

}  // namespace glint::test
