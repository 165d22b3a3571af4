#include "viewer/actions/staging.h"

#include "edit/floor.h"
#include "edit/materials.h"
#include "edit/nodes.h"
#include "edit/product.h"
#include "edit/studio.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/editing.h"
#include "viewer/model/material_library.h"
#include "viewer/model/settings_edits.h"

namespace glint::viewer {
namespace {

void assign_to(Session& session, DraggedMaterial material, const std::vector<NodeId>& nodes) {
    session.document.end_gesture();
    edit(session, "Apply material", [&](SceneDraft& draft) {
        const auto [from_library, index] = material;
        const std::string name =
            from_library ? define_material(draft, library_scene().materials[index].name, library_definition(index))
                         : MaterialEditor(draft).name_of(index);
        for (const NodeId node : nodes) assign_material(draft, node, name);
    });
}

}  // namespace

void add_to_scene(Session& session, Addition addition) {
    const float size = 0.2F * session.projector().half_extent(session.viewpoint.distance()).y;
    edit_and_select(session, std::string("Add ") + kAdditionNames[size_t(addition)], [&](SceneDraft& draft) {
        return std::vector{add(draft, addition, user_point(session.viewpoint.at, draft.scene().anchor), size)};
    });
}

void add_model_file(Session& session, const std::filesystem::path& given) {
    const std::filesystem::path file = std::filesystem::absolute(given);
    const auto finish = [&session, file](const Scene& read) {
        edit_and_select(session, "Add model", [&](SceneDraft& draft) {
            draft.borrow(read);
            const NodeId model = add_model(draft, file);
            place_beside_product(draft, model);
            return std::vector{model};
        });
        if (!session.through) frame_all(session);
    };
    read_ahead(session, file, [file](SceneDraft& draft) { add_model(draft, file); }, finish);
}

void add_studio_set(Session& session) {
    constexpr const char* kName = "Add backdrop and lights";
    const std::shared_ptr<const Scene> before = session.document.scene();
    edit_and_select(session, kName, [&](SceneDraft& draft) {
        add_studio(draft, user_point(session.viewpoint.from, draft.scene().anchor));
        return std::vector<NodeId>();
    });
    if (session.document.scene() == before) return;
    // The lights are set for this exposure, and the tone map keeps a product's colours.
    RenderSettings settings = session.document.settings();
    set_exposure(settings, 0);
    if (settings.display.tone_map == Display().tone_map) settings.display.tone_map = ToneMap::PbrNeutral;
    session.document.edit_settings(settings, kName);
    session.live_metering = false;
}

void pick_in_model(Session& session, NodeId model, const std::string& key, const std::string& value) {
    const Change change = [=](SceneDraft& draft) { set_model_option(draft, model, key, value); };
    read_ahead(session, session.document.scene()->origin->entry(model).placement->model->file, change,
               [=, &session](const Scene& read) {
                   session.document.end_gesture();
                   edit(session, "Pick " + key, [&](SceneDraft& draft) {
                       draft.borrow(read);
                       change(draft);
                   });
               });
}

void select_all(Session& session) {
    const SceneTree& tree = *session.document.scene()->tree;
    Selection all;
    for (uint32_t i = 0; i < tree.size(); i = tree[i].end) all.nodes.push_back(tree[i].id);
    session.select(std::move(all));
}

void duplicate_selection(Session& session) {
    edit_and_select(session, "Duplicate",
                    [&](SceneDraft& draft) { return duplicate_nodes(draft, session.selection.nodes); });
}

void delete_selection(Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    const Scene& scene = *selected->scene;
    for (const uint32_t camera : session.inventory()->cameras) {
        const auto holds_it = [&](uint32_t node) { return scene.tree->holds(node, camera); };
        const Node& node = (*scene.tree)[camera];
        if (scene.cameras[node.index].locked && std::ranges::any_of(selected->nodes, holds_it))
            return session.say(Message::Kind::Warning, "The camera " + node.name + " is locked.");
    }
    edit_and_select(session, "Delete", [&](SceneDraft& draft) {
        remove_nodes(draft, selected->tops);
        return std::vector<NodeId>();
    });
}

void group_selection(Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    const Bounds& bounds = selected->bounds;
    const Vec3 foot = bounds.empty() ? selected->pivot : Vec3{bounds.center().x, bounds.low.y, bounds.center().z};
    Vec3d origin = user_point(foot, selected->scene->anchor);
    for (int axis = 0; axis < 3; ++axis) origin[axis] = rounded(origin[axis], bounds.radius(), 3);
    edit_and_select(session, "Group",
                    [&](SceneDraft& draft) { return std::vector{group_nodes(draft, selected->tops, origin)}; });
}

void ungroup_selection(Session& session) {
    edit_and_select(session, "Ungroup",
                    [&](SceneDraft& draft) { return ungroup(draft, session.selected()->active->id); });
}

void drop_selection(Session& session) {
    edit(session, "Drop to the floor", [&](SceneDraft& draft) { drop_to_floor(draft, session.selection.nodes); });
}

void toggle_selection(Session& session) {
    const bool show = !session.selected()->active->visible;
    edit(session, show ? "Show" : "Hide", [&](SceneDraft& draft) {
        for (const NodeId node : session.selection.nodes) set_visible(draft, node, show);
    });
}

void show_all(Session& session) {
    edit(session, "Show all", [](SceneDraft& draft) {
        for (const Node& node : draft.tree().nodes()) {
            if (!node.visible) set_visible(draft, node.id, true);
        }
    });
}

void aim_selected_lights(Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    const Scene& scene = *selected->scene;
    const SceneTree& tree = *scene.tree;
    std::vector<uint32_t> others = selected->nodes;
    std::erase_if(others, [&](uint32_t node) { return tree[node].is_light(); });
    std::vector<uint32_t> objects = contents_of(tree, others).objects;
    const Bounds bounds = session.survey.bounds(scene, objects.empty() ? product_objects(scene) : objects);
    if (bounds.empty()) return;
    Vec3d target = user_point(bounds.center(), scene.anchor);
    for (int axis = 0; axis < 3; ++axis) target[axis] = rounded(target[axis], bounds.radius(), 3);
    edit(session, "Aim", [&](SceneDraft& draft) {
        for (const uint32_t index : selected->nodes) {
            if (!tree[index].is_light()) continue;
            aim_node(draft, tree[index].id, {sight_of(scene, tree[index].id, 1).from, target});
            if (tree[index].id.part != 0) draft.update();
        }
    });
}

void highlight_at(Session& session, Vec2 position) {
    pick_at(session, position, [&session, position](const std::optional<Pick>& pick) {
        const Node* light = session.selected()->active;
        if (!pick || pick->scene != session.document.scene() || light == nullptr || !light->is_light()) return;
        const Vec3 eye = session.projector().ray(position).origin;
        edit(session, "Place highlight",
             [&](SceneDraft& draft) { place_highlight(draft, light->id, pick->object, pick->point, eye); });
    });
}

void apply_material(Session& session, DraggedMaterial material, NodeId node) {
    const std::vector<NodeId>& selected = session.selection.nodes;
    assign_to(session, material, std::ranges::count(selected, node) > 0 ? session.selected()->tops : std::vector{node});
}

void apply_material_at(Session& session, DraggedMaterial material, Vec2 position) {
    pick_at(session, position, [&session, material](const std::optional<Pick>& pick) {
        if (!pick || pick->scene != session.document.scene()) return;
        const SceneTree& tree = *pick->scene->tree;
        const Node& node = tree[tree.of_object(pick->object)];
        if (!node.is_light()) apply_material(session, material, node.id);
    });
}

}  // namespace glint::viewer
