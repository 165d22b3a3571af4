#include "edit/posing.h"

#include "base/error.h"
#include "edit/nodes.h"

namespace glint {
namespace {

using namespace scene_file;

const Node& node_of(const Scene& scene, NodeId id) { return (*scene.tree)[scene.tree->find(id)]; }

double distance(const Vec3d& a, const Vec3d& b) { return std::sqrt((a - b).dot(a - b)); }
bool differs(const Vec3d& a, const Vec3d& b) { return distance(a, b) > 1e-8 * std::max(1e-3, distance(a, {})); }

Stance stance_of(const Scene& scene, NodeId id) {
    const Entry& entry = scene.origin->entry(id);
    if (id.part == 0) return entry.stance;
    const Placement& placement = *entry.placement;
    if (const auto move = placement.moves.find(id.part - 1); move != placement.moves.end()) return move->second;
    const auto pinned = placement.pinned.find(id.part - 1);
    if (pinned == placement.pinned.end()) return {};
    const Scene& model = placement.model->scene;
    const Object& object = model.objects[placement.model->tree()[id.part - 1].index];
    const AffineD rest = user_transform(object.to_world, model.anchor, mesh_anchor(model, object)).exact;
    return {inverse(parent_frame(scene, id)) * pinned->second * inverse(rest)};
}

/// What a part turns about, in its model's coordinates.
Vec3d pivot_of(const Scene& scene, NodeId id) {
    if (id.part == 0) return {};
    const Model& model = *scene.origin->entry(id).placement->model;
    Bounds solids, points;
    for (uint32_t i = id.part - 1; i < model.tree()[id.part - 1].end; ++i) {
        const Node& node = model.tree()[i];
        if (node.has_object())
            solids.add(transformed(model.bounds[node.index], model.scene.objects[node.index].to_world));
        if (node.kind == NodeKind::Light) points.add(model.scene.lights[node.index].position);
        if (node.kind == NodeKind::Camera) points.add(model.scene.cameras[node.index].to_world.origin);
    }
    const Bounds& bounds = solids.empty() ? points : solids;
    return bounds.empty() ? Vec3d{} : user_point(bounds.center(), model.scene.anchor);
}

Pose pose_about(const Stance& stance, const Vec3d& pivot) {
    Pose pose = decompose(
        stance.local, {.degrees = stance.degrees.value_or(Vec3d{}), .scale = stance.scale.value_or(Vec3d{1, 1, 1})});
    pose.position = pivot == Vec3d{} ? stance.local.origin : tidy(stance.local.point(pivot) - pivot);
    pose.degrees = stance.degrees.value_or(tidy(pose.degrees));
    pose.scale = stance.scale.value_or(tidy(pose.scale));
    // A matrix that was written from floats is not quite square.
    if (distance(pose.shear, {}) < 1e-6) pose.shear = {};
    return pose;
}

void set_point(JsonDraft& json, const std::string& key, const Vec3d& value, const std::optional<Vec3d>& unsaid = {}) {
    if (!is_finite(to_float(value))) throw InputError("that would take it out of reach");
    value == unsaid ? json.erase(key) : void(json.set(key, vector_text(value)));
}

void set_scale(JsonDraft& json, const Vec3d& scale) {
    const bool is_even = scale.x == scale.y && scale.x == scale.z;
    is_even&& scale.x != 1 ? void(json.set("scale", number_text(scale.x)))
                           : set_point(json, "scale", scale, Vec3d{1, 1, 1});
}

void set_matrix(JsonDraft& json, const AffineD& local) {
    if (!is_finite(to_float(local))) throw InputError("that would take it out of reach");
    erase_keys(json, {"position", "rotate", "facing", "look_at", "up", "scale", "world_to_camera"});
    json.set("matrix", matrix_text({tidy(local.x), tidy(local.y), tidy(local.z), tidy(local.origin)}));
}

void set_up(JsonDraft& json, const AffineD& camera) {
    const bool is_level = std::abs(camera.x.y) < 1e-6 && camera.y.y > 1e-3;
    set_point(json, "up", is_level ? Vec3d{0, 1, 0} : tidy(camera.y), Vec3d{0, 1, 0});
}

/// `earlier` is where the entry's origin was.
void move_target(JsonDraft& json, const Vec3d& earlier, const Vec3d& position) {
    if (JsonDraft* target = json.find("look_at"))
        set_point(json, "look_at", tidy(read_point(target->value()) + (position - earlier)));
}

void write_pose(SceneDraft& draft, NodeId id, const Pose& pose, Aiming aim) {
    const Stance stance = stance_of(draft.scene(), id);
    const Vec3d pivot = pivot_of(draft.scene(), id);
    const Pose before = pose_about(stance, pivot);
    const bool turned = differs(pose.degrees, before.degrees);
    const bool resized = differs(pose.scale, before.scale) || differs(pose.shear, before.shear);
    if (!turned && !resized && pose.position == before.position) return;
    const NodeKind kind = id.part == 0 ? draft.node(id).kind : NodeKind::Object;
    const AffineD turn = compose({.degrees = pose.degrees});
    AffineD local = centred_on(pivot, compose(pose));
    if (pivot != Vec3d{}) local.origin = tidy(local.origin);
    JsonDraft& json = draft.keys(id);

    const bool is_solid = kind != NodeKind::Light && kind != NodeKind::Camera;
    const bool needs_matrix = pose.shear != Vec3d{} || pose.scale.x * pose.scale.y * pose.scale.z == 0;
    const bool has_matrix = json.find("matrix") || json.find("world_to_camera");
    if ((is_solid && needs_matrix) || (has_matrix && (!is_solid || !(turned || resized))))
        return set_matrix(json, local);
    json.erase("matrix");
    set_point(json, "position", local.origin, Vec3d{});
    // A part's keys may be new, and then replace all that a broader key has said of its pose.
    const bool says_turn = json.find("rotate") || json.find("facing") || json.find("look_at") || json.find("direction");
    if (is_solid && (resized || json.find("scale") == nullptr)) set_scale(json, pose.scale);
    if (!turned && (says_turn || !is_solid)) {
        if (aim == Aiming::Follows || !draft.node(id).is_light()) move_target(json, stance.local.origin, local.origin);
    } else if (kind == NodeKind::Camera) {
        const double reach = distance(read_point(json.find("look_at")->value()), before.position);
        set_point(json, "look_at", tidy(local.origin - turn.z * reach));
        set_up(json, turn);
    } else {
        erase_keys(json, {"facing", "look_at"});
        is_solid ? set_point(json, "rotate", pose.degrees, Vec3d{}) : set_point(json, "direction", tidy(turn.z));
    }
    if (id.part != 0 && !has_transform(json.value()) &&
        !draft.origin().entry(id).placement->part_keys.contains(id.part - 1))
        json.set("position", "[0, 0, 0]");
}

void write_local(SceneDraft& draft, NodeId id, const AffineD& local, Aiming aim) {
    const Pose like = pose_of(draft.scene(), id);
    Pose pose = decompose(local, like);
    const Vec3d pivot = pivot_of(draft.scene(), id);
    // What has not changed keeps its digits.
    const auto settled = [](const Vec3d& now, const Vec3d& before, double slack) {
        return distance(now, before) > slack ? tidy(now) : before;
    };
    pose.position = tidy(local.point(pivot) - pivot);
    pose.degrees = settled(pose.degrees, like.degrees, 1e-8);
    pose.scale = settled(pose.scale, like.scale, 1e-6 * distance(like.scale, {}));
    pose.shear = settled(pose.shear, distance(pose.shear, {}) > 1e-6 ? like.shear : Vec3d{}, 1e-6);
    write_pose(draft, id, pose, aim);
}

/// A part that has "to_world" would stay behind when its model moves, so it gets a move within the model.
void unpin_parts(SceneDraft& draft, std::span<const NodeId> nodes) {
    const SceneTree& tree = draft.tree();
    std::set<uint32_t> entries;
    for (const uint32_t top : indices_of(tree, nodes)) {
        for (uint32_t i = top; i < tree[top].end; ++i) {
            if (i == top || tree[i].kind == NodeKind::Model) entries.insert(tree[i].id.entry);
        }
    }
    bool changed = false;
    for (const uint32_t entry : entries) {
        const Placement* placement = draft.origin().entry({entry}).placement.get();
        if (placement == nullptr) continue;
        for (const auto& [part, to_world] : placement->pinned) {
            const AffineD local = stance_of(draft.scene(), {entry, part + 1}).local;
            if (!is_finite(to_float(local))) continue;
            JsonDraft& json = draft.keys({entry, part + 1});
            json.erase("to_world");
            set_matrix(json, local);
            changed = true;
        }
    }
    if (changed) draft.update();
}

AffineD frame_of(const Sight& sight, bool is_camera) {
    const Vec3 ahead = to_float(sight.at - sight.from);
    AffineD frame = to_double(look_at({0, 0, 0}, is_camera ? ahead : -ahead, sight.up));
    if (sight.mirrored) frame.x = -frame.x;
    frame.origin = sight.from;
    return frame;
}

}  // namespace

Pose pose_of(const Scene& scene, NodeId node) { return pose_about(stance_of(scene, node), pivot_of(scene, node)); }

void set_pose(SceneDraft& draft, NodeId node, const Pose& pose) {
    unpin_parts(draft, {&node, 1});
    write_pose(draft, node, pose, Aiming::Stays);
}

AffineD parent_frame(const Scene& scene, NodeId id) {
    const Entry& entry = scene.origin->entry(id);
    if (id.part == 0) return entry.parent == kNone ? AffineD{} : scene.origin->entries[entry.parent].world.exact;
    const SceneTree& tree = entry.placement->model->tree();
    AffineD frame;
    for (uint32_t above = tree[id.part - 1].parent; above != kNone; above = tree[above].parent) {
        if (const auto move = entry.placement->moves.find(above); move != entry.placement->moves.end())
            frame = move->second.local * frame;
    }
    return entry.world.exact * frame;
}

AffineD world_frame(const Scene& scene, NodeId id) {
    const Node& node = node_of(scene, id);
    if (id.part == 0 || !(node.kind == NodeKind::Light || node.kind == NodeKind::Camera))
        return parent_frame(scene, id) * stance_of(scene, id).local * AffineD{.origin = pivot_of(scene, id)};
    const Affine frame = node.kind == NodeKind::Camera ? scene.cameras[node.index].to_world
                                                       : translation(scene.lights[node.index].position) *
                                                             look_at({0, 0, 0}, -scene.lights[node.index].direction);
    return user_transform(frame, scene.anchor).exact;
}

void move_nodes(SceneDraft& draft, std::span<const NodeId> nodes, const AffineD& change, Aiming aim) {
    unpin_parts(draft, nodes);
    for (const NodeId id : topmost(draft.tree(), nodes)) {
        const AffineD above = parent_frame(draft.scene(), id);
        write_local(draft, id, inverse(above) * change * above * stance_of(draft.scene(), id).local, aim);
    }
}

void keep_place_under(SceneDraft& draft, NodeId entry, NodeId parent) {
    const AffineD above = parent ? draft.origin().entry(parent).world.exact : AffineD{};
    const Scene& scene = draft.scene();
    write_local(draft, entry, inverse(above) * parent_frame(scene, entry) * stance_of(scene, entry).local,
                Aiming::Follows);
}

Sight sight_of(const Scene& scene, NodeId node, double reach) {
    const AffineD frame = world_frame(scene, node);
    const bool is_camera = node_of(scene, node).kind == NodeKind::Camera;
    const Vec3d ahead = frame.z * ((is_camera ? -reach : reach) / distance(frame.z, {}));
    const std::optional<Vec3d> target = node.part == 0 ? scene.origin->entry(node).stance.target : std::nullopt;
    return {frame.origin, target ? parent_frame(scene, node).point(*target) : frame.origin + ahead,
            is_camera ? normalize_or(to_float(frame.y), {0, 1, 0}) : Vec3{0, 1, 0},
            is_camera && to_float(frame).determinant() < 0};
}

void aim_node(SceneDraft& draft, NodeId node, const Sight& sight) {
    if (sight.from == sight.at) return;
    const bool is_camera = draft.node(node).kind == NodeKind::Camera;
    if (node.part != 0) {
        const AffineD now = frame_of(sight_of(draft.scene(), node, 1), is_camera);
        return move_nodes(draft, {&node, 1}, frame_of(sight, is_camera) * inverse(now));
    }
    const AffineD to_parent = inverse(parent_frame(draft.scene(), node));
    JsonDraft& json = draft.keys(node);
    if (is_camera && sight.mirrored != (to_float(to_parent).determinant() < 0))
        return set_matrix(json, to_parent * frame_of(sight, true));
    if (json.find("matrix") != nullptr && !is_camera) set_scale(json, pose_of(draft.scene(), node).scale);
    erase_keys(json, {"matrix", "rotate", "facing", "direction", "world_to_camera"});
    set_point(json, "position", tidy(to_parent.point(sight.from)), Vec3d{});
    set_point(json, "look_at", tidy(to_parent.point(sight.at)));
    if (is_camera) set_point(json, "up", tidy(to_parent.vector(user_point(sight.up, {}))), Vec3d{0, 1, 0});
}

}  // namespace glint
