#include "calls.h"

namespace bindings {
namespace {

using glint::Keys;
using glint::Object;
using glint::Scene;
using glint::Value;
using Path = std::filesystem::path;
using Corners = std::optional<std::pair<glint::Point, glint::Point>>;

Corners corners_of(const std::optional<glint::Box>& box) { return box ? Corners({box->low, box->high}) : std::nullopt; }

std::optional<std::string> json_of(const auto& value) { return value ? std::optional(value->json()) : std::nullopt; }

template <class T>
Value pixels_value(const Input<T>& pixels, const std::string& name) {
    if (pixels.ndim() != 3) throw nb::type_error("pixels have three axes");
    return unlocked([&] {
        return Value(glint::Pixels{pixels.shape(1), pixels.shape(0), pixels.shape(2), to_vector(pixels)}, name);
    });
}

Value mesh_value(const Input<double>& vertices, const Input<int64_t>& faces, size_t corners,
                 const Input<float>& normals, const Input<float>& uvs, const Input<float>& colors, bool smooth) {
    return unlocked([&] {
        return Value(glint::MeshArrays{to_vector(vertices), to_vector(faces), corners, to_vector(normals),
                                       to_vector(uvs), to_vector(colors), smooth});
    });
}

/// Six numbers for each ray in, and distance, position, normal and id out.
nb::object cast_rays(const Scene& scene, const Input<double>& numbers) {
    constexpr size_t kIn = 6, kOut = 8;
    std::vector<glint::Ray> rays(numbers.size() / kIn);
    std::vector<double> found;
    run_unlocked([&] {
        for (const double* n = numbers.data(); glint::Ray & ray : rays) {
            ray = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
            n += kIn;
        }
        for (const auto& [distance, p, n, id] : scene.cast(rays))
            found.insert(found.end(), {distance, p[0], p[1], p[2], n[0], n[1], n[2], double(id)});
    });
    return to_array(std::move(found), {rays.size(), kOut});
}

void bind_object(nb::module_& module) {
    nb::class_<Object>(module, "Object")
        .def_prop_ro("id", &Object::id)
        .def_prop_ro("part", &Object::part)
        .def("set",
             [](Object& object, const std::string& keys) { run_unlocked([&] { object.set(Keys::from_json(keys)); }); })
        .def("get", [](const Object& object,
                       const std::string& key) { return json_of(unlocked([&] { return object.get(key); })); })
        .def("keys", [](const Object& object) { return unlocked([&] { return object.keys().json(); }); })
        .def("bounds", [](const Object& object) { return corners_of(unlocked([&] { return object.bounds(); })); })
        .def("overlapping", [](const Object& object) { return unlocked([&] { return object.overlapping(); }); })
        .def("drop", [](Object& object) { run_unlocked([&] { object.drop(); }); });
}

template <Object (Scene::*Add)(const Keys&)>
Object add(Scene& scene, const std::string& keys) {
    return unlocked([&] { return (scene.*Add)(Keys::from_json(keys)); });
}

/// Copying a Scene reads it under its lock, which must not be waited for with the interpreter's.
Scene* made(const std::function<Scene()>& make) {
    std::unique_ptr<Scene> scene;
    run_unlocked([&] { scene.reset(new Scene(make())); });  // NOLINT(modernize-make-unique): that would copy it.
    return scene.release();
}

}  // namespace

void bind_scene(nb::module_& module) {
    nb::class_<Value>(module, "Arrays").def_prop_ro("json", &Value::json);
    module.def("mesh", mesh_value);
    module.def("pixels", pixels_value<uint8_t>, nb::arg().noconvert(), nb::arg());
    module.def("pixels", pixels_value<uint16_t>, nb::arg().noconvert(), nb::arg());
    module.def("pixels", pixels_value<float>, nb::arg().noconvert(), nb::arg());
    bind_object(module);

    nb::class_<Scene>(module, "Scene")
        .def_static("empty",
                    [](const std::string& options) { return made([&] { return Scene(Keys::from_json(options)); }); })
        .def_static("load",
                    [](const Path& file, const std::string& options) {
                        return made([&] { return Scene::load(file, Keys::from_json(options)); });
                    })
        .def_static("from_bytes",
                    [](const nb::bytes& bytes) {
                        const std::string_view view(bytes.c_str(), bytes.size());
                        return made([&] { return Scene::from_bytes(view); });
                    })
        .def("copy", [](const Scene& scene) { return made([&] { return Scene(scene); }); })
        .def("to_bytes",
             [](const Scene& scene) {
                 const std::string bytes = unlocked([&] { return scene.to_bytes(); });
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("save", [](const Scene& scene, const Path& file) { run_unlocked([&] { scene.save(file); }); })
        .def("add_object", add<&Scene::add_object>)
        .def("add_light", add<&Scene::add_light>)
        .def("add_camera", add<&Scene::add_camera>)
        .def("remove", [](Scene& scene, const Object& object) { run_unlocked([&] { scene.remove(object); }); })
        .def("set",
             [](Scene& scene, const std::string& keys) { run_unlocked([&] { scene.set(Keys::from_json(keys)); }); })
        .def("get",
             [](const Scene& scene, const std::string& key) { return unlocked([&] { return scene.get(key).json(); }); })
        .def("set_camera",
             [](Scene& scene, const std::string& keys) {
                 run_unlocked([&] { scene.set_camera(Keys::from_json(keys)); });
             })
        .def("camera", [](const Scene& scene) { return json_of(unlocked([&] { return scene.camera(); })); })
        .def("objects", [](const Scene& scene) { return unlocked([&] { return scene.objects(); }); })
        .def("named",
             [](const Scene& scene, const std::string& name) { return unlocked([&] { return scene.find(name); }); })
        .def("with_id", [](const Scene& scene, uint32_t id) { return unlocked([&] { return scene.find(id); }); })
        .def("bounds", [](const Scene& scene) { return corners_of(unlocked([&] { return scene.bounds(); })); })
        .def("cast", cast_rays);
}

}  // namespace bindings
