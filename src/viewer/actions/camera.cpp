#include "viewer/actions/camera.h"
#include "staging/framing.h"

#include <algorithm>

namespace glint::viewer {
namespace {

void pick_at(Session& session, Vec2 position, std::function<void(const std::optional<Pick>&)> then) {
    session.submit();
    session.renderer.post([&session, position, then = std::move(then)](Previewer& previewer) {
        session.inbox.post([then, pick = previewer.pick(position)] { then(pick); });
    });
}

void frame_bounds(Session& session, const Bounds& bounds) {
    const Vec2 half = session.projector().half_extent(1);
    const bool perspective = session.document.camera().projection == Projection::Perspective;
    move_to(session, frame(session.viewpoint, bounds, perspective ? min(half.x, half.y) : 0.5F));
    if (perspective || !(bounds.radius() > 0)) return;
    Camera camera = session.document.camera();
    camera.orthographic_size *= bounds.radius() / min(half.x, half.y);
    session.document.move_camera(camera);
}

bool is_scene_camera(const Session& session) {
    const std::vector<Camera>& cameras = session.document.scene()->cameras;
    return std::ranges::find(cameras, session.document.camera()) != cameras.end();
}

/// One of the scene's cameras stays exactly as it is, so that `--camera` names it.
void set_pivot_distance(Session& session, float distance) {
    session.viewpoint = viewpoint_of(session.document.camera().to_world, distance);
    if (!is_scene_camera(session)) move_to(session, session.viewpoint);
}

}  // namespace

void move_to(Session& session, const Viewpoint& viewpoint) {
    if (!is_finite(viewpoint.from) || !is_finite(viewpoint.at) || viewpoint.from == viewpoint.at) return;
    Camera camera = with_vertical_fov(session.document.camera(), session.picture_size());
    camera.to_world = viewpoint.to_world();
    session.viewpoint = viewpoint;
    session.document.move_camera(camera);
}

void adopt_camera(Session& session, const Camera& camera) {
    session.document.move_camera(camera);
    const Bounds bounds = model_bounds(*session.document.scene());
    const float to_center = bounds.empty() ? 1 : session.projector().depth(bounds.center());
    set_pivot_distance(session, to_center > 0 ? to_center : bounds.radius() / 2);

    // Within a room, the middle of the bounds says little: what the camera points at is the better pivot.
    const bool inside = !bounds.empty() && length(camera.to_world.origin - bounds.center()) < bounds.radius();
    if (!inside) return;
    pick_at(session, {0.5F, 0.5F}, [&session, adopted = session.viewpoint](const std::optional<Pick>& pick) {
        if (pick && session.viewpoint == adopted) set_pivot_distance(session, session.projector().depth(pick->point));
    });
}

void follow_anchor(Session& session, const Vec3d& earlier) {
    const Vec3d anchor = session.document.scene()->anchor;
    if (anchor == earlier) return;
    Camera camera = session.document.camera();
    for (Vec3* point : {&camera.to_world.origin, &session.viewpoint.from, &session.viewpoint.at})
        *point = from_anchor(earlier + to_double(*point), anchor);
    session.document.move_camera(camera);
}

void zoom(Session& session, float factor) {
    if (session.document.camera().projection == Projection::Perspective) {
        return move_to(session, dolly(session.viewpoint, factor));
    }
    move_to(session, session.viewpoint);
    Camera camera = session.document.camera();
    camera.orthographic_size = clamp(camera.orthographic_size * factor, 1e-9F, 1e15F);
    session.document.move_camera(camera);
}

void frame_all(Session& session) { frame_bounds(session, model_bounds(*session.document.scene())); }

void frame_selection(Session& session) {
    const Scene& scene = *session.document.scene();
    const auto [kind, index] = session.selection;
    Bounds bounds;
    if (kind == Selection::Kind::Light) bounds.add(scene.lights[index].position);
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        const bool wears_it = kind == Selection::Kind::Material && object.material == index && object.visible;
        if (wears_it || (kind == Selection::Kind::Object && i == index)) {
            bounds.add(transformed(local_bounds(scene, object), object.to_world));
        }
    }
    bounds.empty() ? frame_all(session) : frame_bounds(session, bounds);
}

void select_at(Session& session, Vec2 position) {
    pick_at(session, position, [&session](const std::optional<Pick>& pick) {
        if (pick && pick->scene != session.document.scene()) return;
        session.select(pick ? Selection{Selection::Kind::Object, pick->object} : Selection{});
        session.reveal_selection = true;
    });
}

void focus_at(Session& session, Vec2 position) {
    pick_at(session, position, [&session](const std::optional<Pick>& pick) {
        if (!pick) return;
        Camera camera = session.document.camera();
        camera.focus_distance = session.projector().depth(pick->point);
        if (!(camera.focus_distance > 0)) return;
        session.document.edit_lens(camera);
        if (camera.aperture_radius == 0) session.say(Message::Kind::Done, "Focused. Open the aperture to see it.");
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

Bounds local_bounds(const Scene& scene, const Object& object) {
    if (object.shape != Shape::Mesh) return object_bounds(scene, {.shape = object.shape});
    static std::weak_ptr<const Mesh> last_mesh;
    static Bounds last_bounds;
    if (const auto& mesh = scene.meshes[object.mesh]; last_mesh.lock() != mesh) {
        last_mesh = mesh;
        last_bounds = mesh->bounds();
    }
    return last_bounds;
}

}  // namespace glint::viewer
