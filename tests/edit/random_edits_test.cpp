// Whatever the edits, each does what it says, and the saved file gives the same tree, scene and picture.
#include <random>

#include "device/cpu/cpu_device.h"
#include "edit/editing.h"
#include "render/renderer.h"

namespace glint::test {
namespace {

/// Where each object, light and camera is, and which way it points.
using Places = std::map<NodeId, std::array<Vec3, 2>>;

Places places_of(const Scene& scene) {
    Places places;
    for (const Node& node : scene.tree->nodes()) {
        if (node.index == kNone) continue;
        const Light* light = node.kind == NodeKind::Light ? &scene.lights[node.index] : nullptr;
        const Affine frame = light != nullptr    ? Affine{.z = light->direction, .origin = light->position}
                             : node.has_object() ? scene.objects[node.index].to_world
                                                 : scene.cameras[node.index].to_world;
        places[node.id] = {frame.origin, normalize(frame.z)};
    }
    return places;
}

class RandomEdits : public SceneFile, public testing::WithParamInterface<uint32_t> {
protected:
    uint32_t below(size_t count) { return uint32_t(engine() % count); }
    double real(double low, double high) { return std::uniform_real_distribution(low, high)(engine); }
    Vec3d point() { return {real(-2, 2), real(0, 3), real(-2, 2)}; }

    std::optional<NodeId> any(const std::function<bool(const Node&)>& is_wanted) {
        std::vector<NodeId> ids;
        for (const Node& node : scene.tree->nodes()) {
            if (is_wanted(node)) ids.push_back(node.id);
        }
        return ids.empty() ? std::nullopt : std::optional(ids[below(ids.size())]);
    }

    void edit(const std::function<void(SceneDraft&)>& change) { scene = edited(scene, change); }

    /// What lies below the nodes must follow the change, and all else must stay.
    void expect_move(const std::vector<NodeId>& nodes, const AffineD& change,
                     const std::function<void(SceneDraft&)>& by) {
        const Scene before = scene;
        edit(by);
        const Places now = places_of(scene);
        const std::vector<uint32_t> moved = indices_of(*before.tree, nodes);
        for (auto [id, place] : places_of(before)) {
            const uint32_t index = before.tree->find(id);
            if (std::ranges::any_of(moved, [&](uint32_t top) { return before.tree->holds(top, index); }))
                place = {to_float(change).point(place[0]), normalize(to_float(change).vector(place[1]))};
            ASSERT_TRUE(now.contains(id));
            for (size_t i = 0; i < 2; ++i)
                ASSERT_LT(length(now.at(id)[i] - place[i]), 1e-3F * (1 + length(place[i])))
                    << (*before.tree)[index].name << i << before.origin->text << scene.origin->text;
        }
    }

    void change_the_tree(const std::vector<NodeId>& nodes) {
        const NodeId node = nodes.front(), other = nodes.back();
        const AffineD change = centred_on(
            point(), turn_about(point(), real(-200, 200)) * precise_scaling(Vec3d{1, 1, 1} * real(0.8, 1.2)).exact);
        const AffineD shift{.origin = point()};
        switch (below(11)) {
            case 0: return expect_move(nodes, change, [&](SceneDraft& d) { move_nodes(d, nodes, change); });
            case 1: return expect_move(nodes, shift, [&](SceneDraft& d) { move_nodes(d, nodes, shift); });
            case 2: return expect_move({}, {}, [&](SceneDraft& d) { set_parent(d, {&node, 1}, other); });
            case 3:
                return expect_move({}, {},
                                   [&](SceneDraft& d) { node.part == 0 ? group_nodes(d, {&node, 1}, point()) : node; });
            case 4: return expect_move({}, {}, [&](SceneDraft& d) { ungroup(d, node); });
            case 5: return expect_move({}, {}, [&](SceneDraft& d) { duplicate_nodes(d, nodes); });
            case 6:
                return expect_move(
                    {}, {}, [&](SceneDraft& d) { rename_node(d, node, std::array{"a", "b", "\"/#"}[below(3)]); });
            case 7: return expect_move({}, {}, [&](SceneDraft& d) { set_visible(d, node, below(3) != 0); });
            case 8: return edit([&](SceneDraft& d) { drop_to_floor(d, nodes); });
            case 9: return edit([&](SceneDraft& d) { set_pose(d, node, {point(), point() * 90}); });
            default: edit([&](SceneDraft& d) { remove_nodes(d, {&node, 1}); });
        }
        EXPECT_EQ(scene.tree->find(node), kNone);
    }

    void change_a_material(NodeId node) {
        const std::vector<uint32_t> materials = editable_materials(scene);
        if (materials.empty()) return;
        const uint32_t index = materials[below(materials.size())];
        if (const uint32_t way = below(4); way < 2) {
            return edit([&](SceneDraft& d) {
                MaterialEditor editor(d);
                assign_material(d, node, way == 0 ? editor.name_of(index) : editor.copy(index));
            });
        }
        Scene changed = scene;
        const Param param = std::array{Param::BaseColor, Param::SpecularRoughness, Param::CoatWeight}[below(3)];
        Input& input = changed.materials[index][param];
        input.value = splat(float(real(0, 1)));
        const auto texel = std::make_shared<const Bitmap>(Bitmap{1, 1, 3, SampleType::U8, {9, 99, uint8_t(engine())}});
        if (const uint32_t way = below(4); way < 2)
            input.texture =
                add_texture(changed, way == 0 ? Texture{.kind = TextureKind::Noise} : Texture{.bitmap = texel});
        const auto wearer = std::ranges::find(scene.objects, index, &Object::material) - scene.objects.begin();
        edit([&](SceneDraft& d) { ASSERT_TRUE(take_changes(d, changed)); });
        if (wearer == std::ssize(scene.objects)) return;
        const Input& now = scene.materials[scene.objects[wearer].material][param];
        EXPECT_TRUE(now.value == input.value && now.textured() == input.textured()) << scene.origin->text;
    }

    void change_a_light_or_camera() {
        const std::optional<NodeId> node =
            any([](const Node& n) { return n.is_light() || n.kind == NodeKind::Camera; });
        const Sight sight{point() * 3, point()};
        const Lamp lamp{.type = LampType(below(6)),
                        .power = float(real(1, 50)),
                        .temperature = 4000,
                        .visible_to_camera = below(2) == 0};
        if (!node || below(4) == 0) {
            return edit([&](SceneDraft& d) {
                below(2) == 0 ? add_lamp(d, "a", lamp, sight) : add_camera(d, {.name = "b"}, sight);
            });
        }
        const bool is_light = (*scene.tree)[scene.tree->find(*node)].is_light();
        edit([&](SceneDraft& d) {
            is_light ? set_lamp(d, *node, lamp) : set_lens(d, *node, {.aperture_radius = 0.1F});
            if (!is_light && below(2) == 0) d.surroundings.camera = *node;
        });
        edit([&](SceneDraft& d) { aim_node(d, *node, sight); });
        const auto [from, ahead] = places_of(scene).at(*node);
        EXPECT_LT(length(from - to_float(sight.from)), 1e-3F) << scene.origin->text;
        EXPECT_GT(dot(is_light ? ahead : -ahead, normalize(to_float(sight.at - sight.from))), 0.999F)
            << scene.origin->text;
    }

    void make_an_edit() {
        const auto anything = [](const Node&) { return true; };
        const std::optional<NodeId> node = any(anything),
                                    model = any([](const Node& n) { return n.kind == NodeKind::Model; });
        const uint32_t kind = node ? below(12) : 0;
        if (kind == 0) return edit([&](SceneDraft& d) { place_beside_product(d, add_model(d, folder / "lamp.gltf")); });
        if (kind == 1 && model && !scene.origin->entry(*model).placement->model->scene.variant_names.empty())
            return edit(
                [&](SceneDraft& d) { set_model_option(d, *model, "variant", below(2) == 0 ? "" : R"("night")"); });
        if (kind < 4) return change_a_material(*node);
        if (kind < 6) return change_a_light_or_camera();
        change_the_tree({*node, *any(anything)});
    }

    static Image picture_of(Scene shot) {
        shot.settings = {
            .width = 12, .height = 12, .spp = 2, .max_bounces = 3, .learning = false, .light_paths = LightPaths::Off};
        if (shot.cameras.empty()) shot.cameras.push_back({.to_world = look_at({1, 2, 9}, {0, 1, 0})});
        return Renderer(open_cpu_device()).render(shot, {}).image;
    }

    std::mt19937 engine{GetParam()};
    Scene scene;
};

TEST_P(RandomEdits, AreSavedAsTheyWereShown) {
    const std::filesystem::path lamp = folder.write("lamp.gltf", kLampshade), data = source_dir() / "tests/import/data";
    scene =
        settle(open(std::array{lamp, data / "version-1.glint.json", data / "version-2.glint.json"}[GetParam() % 3]));
    for (const char* name : {"one/saved.json", "saved.json"}) {
        for (int step = 0; step < 25 && !HasFailure(); ++step) make_an_edit();
        folder.write(name, "");
        save_scene(scene, folder / name);
        const Scene reopened = open(folder / name);
        EXPECT_THAT(said, testing::Not(testing::HasSubstr("cannot")));
        expect_same_scene(scene, reopened);
        EXPECT_EQ(scene.tree->nodes(), reopened.tree->nodes());
        EXPECT_EQ(picture_of(scene).find("G")->values, picture_of(reopened).find("G")->values);
        scene = settle(reopened);
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0U, 30U));

}  // namespace
}  // namespace glint::test
