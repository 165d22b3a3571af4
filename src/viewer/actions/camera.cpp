#include "viewer/actions/camera.h"

#include <algorithm>

#include "edit/lamps.h"
#include "edit/product.h"
#include "viewer/actions/editing.h"
#include "viewer/actions/scene_cameras.h"

namespace glint::viewer {
namespace {

bool is_through_light(const Session& session) {
    const Node* node = session.node(session.through);
    return node != nullptr && node->is_light();
}

Bounds product_bounds(const Session& session) {
    const Scene& scene = *session.document.scene();
    return session.survey.bounds(scene, product_objects(scene));
}

void frame_bounds(Session& session, const Bounds& bounds) {
    const Vec2 half = session.projector().half_extent(1);
    const bool perspective = session.document.camera().projection != Projection::Orthographic;
    move_to(session, frame(session.viewpoint, bounds, perspective ? min(half.x, half.y) : 0.5F));
    if (perspective || !(bounds.radius() > 0)) return;
    Camera camera = session.document.camera();
    camera.orthographic_size *= bounds.radius() / min(half.x, half.y);
    session.document.move_camera(camera);
}

/// One of the scene's cameras stays exactly as it is, so that `--camera` names it.
void set_pivot_distance(Session& session, float distance) {
    session.viewpoint = viewpoint_of(session.document.camera().to_world, distance);
    if (!session.through) move_to(session, session.viewpoint);
}

void find_pivot(Session& session) {
    const Bounds bounds = product_bounds(session);
    const float to_center = bounds.empty() ? 1 : session.projector().depth(bounds.center());
    set_pivot_distance(session, to_center > 0 ? to_center : bounds.radius() / 2);

    // Within a room, the middle of the bounds says little: what the camera points at is the better pivot.
    if (bounds.empty() || length(session.viewpoint.from - bounds.center()) >= bounds.radius()) return;
    pick_at(session, {0.5F, 0.5F}, [&session, adopted = session.viewpoint](const std::optional<Pick>& pick) {
        if (pick && session.viewpoint == adopted) set_pivot_distance(session, session.projector().depth(pick->point));
    });
}

Camera view_from_light(const Scene& scene, NodeId light, const Viewpoint& viewpoint) {
    const Lamp lamp = lamp_of(scene, light);
    const float own_size = lamp.type == LampType::Sphere ? 0.51F * lamp.size.x : 0;
    return {.to_world = viewpoint.to_world(),
            .fov_axis = FovAxis::Smaller,
            .fov_degrees = lamp.type == LampType::Spot ? min(2 * lamp.outer_degrees, 150.0F) : 50,
            .near_clip = own_size + 1e-3F * viewpoint.distance()};
}

}  // namespace

void move_to(Session& session, const Viewpoint& viewpoint) {
    if (!is_finite(viewpoint.from) || !is_finite(viewpoint.at) || viewpoint.from == viewpoint.at) return;
    const bool takes_light = is_through_light(session);
    Camera camera = with_vertical_fov(session.document.camera(), session.picture_size());
    camera.to_world = viewpoint.to_world();
    camera.locked = false;
    session.viewpoint = viewpoint;
    if (takes_light) {
        return edit(session, "Move light",
                    [&](SceneDraft& draft) { aim_node(draft, session.through, sight_of_view(session)); });
    }
    session.through = {};
    session.document.move_camera(camera);
}

Sight sight_of_view(const Session& session) {
    const Vec3d& anchor = session.document.scene()->anchor;
    const Viewpoint& view = session.viewpoint;
    return {user_point(view.from, anchor), user_point(view.at, anchor), view.up, view.mirrored};
}

void adopt_camera(Session& session, const Camera& camera) {
    const Scene& scene = *session.document.scene();
    const uint32_t own =
        scene.tree->of_camera(uint32_t(std::ranges::find(scene.cameras, camera) - scene.cameras.begin()));
    look_through(session, own == kNone ? NodeId{} : (*scene.tree)[own].id);
    if (own == kNone) session.document.move_camera(camera);
    if (own == kNone) find_pivot(session);
}

void look_through(Session& session, NodeId id) {
    const Node* node = session.node(id);
    if (node == nullptr || !node->is_light()) {
        session.before_light.reset();
    } else if (!session.before_light) {
        session.before_light = {session.through, session.document.camera(), session.viewpoint,
                                session.document.scene()->anchor};
    }
    session.through = id;
    follow_through(session);
    if (node == nullptr || node->is_light()) return;
    session.last_camera = id;
    find_pivot(session);
}

void leave_light(Session& session) {
    const std::optional<Session::EarlierView> earlier = std::exchange(session.before_light, std::nullopt);
    if (!earlier) return;
    session.through = earlier->through;
    session.viewpoint = earlier->viewpoint;
    session.document.move_camera(earlier->camera);
    follow_anchor(session, earlier->anchor);
    follow_through(session);
}

void follow_anchor(Session& session, const Vec3d& earlier) {
    const Vec3d anchor = session.document.scene()->anchor;
    if (anchor == earlier) return;
    Camera camera = session.document.camera();
    for (Vec3* point : {&camera.to_world.origin, &session.viewpoint.from, &session.viewpoint.at})
        *point = from_anchor(earlier + to_double(*point), anchor);
    session.document.move_camera(camera);
}

void follow_through(Session& session) {
    const Scene& scene = *session.document.scene();
    const Node* node = session.node(session.through);
    if (node != nullptr && node->kind == NodeKind::Camera) {
        session.document.move_camera(scene.cameras[node->index]);
        session.viewpoint = viewpoint_of(scene.cameras[node->index].to_world, session.viewpoint.distance());
    } else if (node != nullptr && node->is_light()) {
        const Sight sight = sight_of(scene, node->id, session.viewpoint.distance());
        session.viewpoint = {from_anchor(sight.from, scene.anchor), from_anchor(sight.at, scene.anchor)};
        session.document.move_camera(view_from_light(scene, node->id, session.viewpoint));
    } else {
        session.through = {};
        leave_light(session);  // It may have been deleted.
    }
}

void zoom(Session& session, float factor) {
    if (session.document.camera().projection != Projection::Orthographic) {
        return move_to(session, dolly(session.viewpoint, factor));
    }
    move_to(session, session.viewpoint);
    Camera camera = session.document.camera();
    camera.orthographic_size = clamp(camera.orthographic_size * factor, 1e-9F, 1e15F);
    session.document.move_camera(camera);
}

void frame_all(Session& session) { frame_bounds(session, product_bounds(session)); }

void frame_selection(Session& session) {
    const Bounds bounds = session.selected()->bounds;
    bounds.empty() ? frame_all(session) : frame_bounds(session, bounds);
}

void pick_at(Session& session, Vec2 position, std::function<void(const std::optional<Pick>&)> then) {
    session.submit();
    session.renderer.post([&session, position, then = std::move(then)](Previewer& previewer) {
        session.inbox.post([then, pick = previewer.pick(position)] { then(pick); });
    });
}

void toggle_selected(Session& session, NodeId node) {
    Selection selection{session.selection.nodes};
    if (std::erase(selection.nodes, node) == 0) selection.nodes.push_back(node);
    session.select(std::move(selection));
}

void select_at(Session& session, Vec2 position, Click click) {
    pick_at(session, position, [&session, click](const std::optional<Pick>& pick) {
        if (!pick) return click == Click::Toggle ? void() : session.select(Selection{});
        if (pick->scene != session.document.scene()) return;
        const SceneTree& tree = *pick->scene->tree;
        const NodeId part = tree[tree.of_object(pick->object)].id;
        const bool has_model = std::ranges::count(session.selection.nodes, NodeId{part.entry}) > 0;
        const NodeId node = click == Click::Part ? part : node_for_click(*pick->scene, session.selection, pick->object);
        click == Click::Toggle ? toggle_selected(session, has_model ? NodeId{part.entry} : node)
                               : session.select({{node}, part});
        session.reveal_selection = true;
    });
}

void focus_at(Session& session, Vec2 position) {
    pick_at(session, position, [&session](const std::optional<Pick>& pick) {
        if (!pick) return;
        Camera camera = session.document.camera();
        camera.focus_distance = session.projector().depth(pick->point);
        if (!(camera.focus_distance > 0)) return;
        change_lens(session, camera);
        if (camera.aperture_radius == 0) session.say(Message::Kind::Done, "Focused. Choose an f-stop to see it.");
    });
}

void pivot_at(Session& session, Vec2 position) {
    pick_at(session, position, [&session](const std::optional<Pick>& pick) {
        Viewpoint viewpoint = session.viewpoint;
        viewpoint.at = pick ? pick->point : viewpoint.at;
        if (pick) move_to(session, viewpoint);
    });
}

void probe_at(Session& session, Vec2 position) {
    session.renderer.post([&session, position](Previewer& previewer) {
        session.inbox.post([&session, probe = previewer.probe(position)] { session.probe = probe; });
    });
}

}  // namespace glint::viewer
