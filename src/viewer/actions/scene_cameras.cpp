#include "viewer/actions/scene_cameras.h"

#include "edit/lamps.h"
#include "edit/nodes.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/editing.h"

namespace glint::viewer {
namespace {

const Camera& camera_of(const Session& session, NodeId id) {
    return session.document.scene()->cameras[session.node(id)->index];
}

bool may_change(Session& session, NodeId camera) {
    const bool locked = camera_of(session, camera).locked;
    if (locked) session.say(Message::Kind::Warning, "The camera " + session.node(camera)->name + " is locked.");
    return !locked;
}

NodeId add_named_camera(Session& session, Camera lens, const Sight& sight, bool as_default) {
    NodeId id;
    session.document.end_gesture();
    edit(session, "Add camera", [&](SceneDraft& draft) {
        lens.name = unused_name(draft, "Camera");
        lens.locked = false;
        const bool is_first =
            std::ranges::count(draft.origin().entries, scene_file::List::Cameras, &scene_file::Entry::list) == 0;
        id = add_camera(draft, lens, sight);
        if (as_default || is_first) draft.surroundings.camera = id;
    });
    return id;
}

/// The view is that camera's already, and keeps its pivot.
void stay_with(Session& session, NodeId camera) {
    session.through = session.last_camera = camera;
    session.before_light.reset();
    follow_through(session);
}

}  // namespace

void change_lens(Session& session, const Camera& lens) {
    const Node* node = session.node(session.through);
    if (node == nullptr) return session.document.edit_lens(lens);
    if (node->is_light() || !may_change(session, node->id)) return;
    edit(session, "Change camera", [&](SceneDraft& draft) { set_lens(draft, session.through, lens); });
}

void add_camera_from_view(Session& session) {
    stay_with(session, add_named_camera(session, session.document.camera(), sight_of_view(session), false));
}

void update_camera(Session& session, NodeId camera) {
    if (!may_change(session, camera)) return;
    Camera lens = session.document.camera();
    lens.locked = false;
    // The free view has its angle as a vertical one.
    const Camera own = camera_of(session, camera), as_view = with_vertical_fov(own, session.picture_size());
    const auto angle = [](auto& of) {
        return std::tie(of.projection, of.fov_axis, of.fov_degrees, of.orthographic_size);
    };
    if (angle(lens) == angle(as_view)) angle(lens) = angle(own);
    session.document.end_gesture();
    edit(session, "Update camera", [&](SceneDraft& draft) { set_camera(draft, camera, lens, sight_of_view(session)); });
    stay_with(session, camera);
}

void lock_camera(Session& session, NodeId camera, bool locked) {
    Camera lens = camera_of(session, camera);
    lens.locked = locked;
    edit(session, locked ? "Lock camera" : "Unlock camera", [&](SceneDraft& draft) { set_lens(draft, camera, lens); });
}

void make_default_camera(Session& session, NodeId camera) {
    edit(session, "Choose the default camera", [&](SceneDraft& draft) { draft.surroundings.camera = camera; });
}

void next_camera(Session& session) {
    const std::shared_ptr<const Inventory> inventory = session.inventory();
    const Node* last = session.node(session.last_camera);
    const bool has_last = last != nullptr && last->kind == NodeKind::Camera;
    const uint32_t index =
        has_last ? last->index + (session.through == last->id ? 1 : 0) : inventory->scene->active_camera;
    look_through(session, (*inventory->scene->tree)[inventory->cameras[index % inventory->cameras.size()]].id);
}

void settle_camera(Session& session) {
    leave_light(session);
    const auto from_options = std::exchange(session.command_line_camera, std::nullopt);
    if (session.document.scene()->cameras.empty()) return add_camera_from_view(session);
    if (from_options) add_named_camera(session, from_options->first, from_options->second, true);
}

}  // namespace glint::viewer
