#include "viewer/actions/editing.h"

#include "base/error.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/files.h"

namespace glint::viewer {
namespace {

void guarded(Session& session, const Task& change) {
    const std::shared_ptr<const Scene> before = session.document.scene();
    try {
        change();
    } catch (const InputError& error) {
        session.say(Message::Kind::Warning, std::string("That cannot be done: ") + error.what());
    }
    if (session.document.scene() != before) follow_scene(session, before->anchor);
}

bool is_locked(const Session& session, NodeId id) {
    const Node& node = *session.node(id);
    return node.kind == NodeKind::Camera && session.document.scene()->cameras[node.index].locked;
}

}  // namespace

void edit(Session& session, const std::string& name, const Change& change) {
    guarded(session, [&] { session.document.edit(name, change); });
}

void edit(Session& session, const std::string& name, const std::function<void(Scene&)>& change) {
    guarded(session, [&] { session.document.edit(name, change); });
}

void revise(Session& session, const std::string& name, const Change& change) {
    guarded(session, [&] { session.document.revise(name, change); });
}

void edit_and_select(Session& session, const std::string& name,
                     const std::function<std::vector<NodeId>(SceneDraft&)>& change) {
    guarded(session, [&] {
        Selection made;
        session.document.end_gesture();
        session.document.edit(name, [&](SceneDraft& draft) { made.nodes = change(draft); });
        session.select(std::move(made));
        session.reveal_selection = true;
    });
}

void read_ahead(Session& session, const std::filesystem::path& file, const Change& change,
                const std::function<void(const Scene&)>& then) {
    if (session.loading) {  // Several files may be dropped at once.
        return session.in_background(session.loader, [=, &session]() -> Task {
            return [=, &session] { read_ahead(session, file, change, then); };
        });
    }
    const auto job = session.loading = std::make_shared<Loading>(file.filename().string());
    session.in_background(session.loader, [=, &session, scene = session.document.scene()]() -> Task {
        SceneDraft draft(*scene);
        draft.options.progress = progress_of(session, job);
        std::exception_ptr error;
        std::shared_ptr<const Scene> read;
        try {
            change(draft);
            read = std::make_shared<const Scene>(draft.finish().value_or(*scene));
        } catch (...) {
            error = std::current_exception();
        }
        return [=, &session, said = draft.said.entries()] {
            if (job->cancelled) return;
            session.loading = nullptr;
            if (!read) return session.report(error);
            add_to_report(session, said);
            then(*read);
            session.origin.watcher.add(files_to_watch(*session.document.scene()));
        };
    });
}

void undo(Session& session) {
    guarded(session, [&] { session.document.undo(); });
    follow_through(session);
}

void redo(Session& session) {
    guarded(session, [&] { session.document.redo(); });
    follow_through(session);
}

void follow_scene(Session& session, const Vec3d& earlier) {
    follow_anchor(session, earlier);
    follow_through(session);
    std::erase_if(session.selection.nodes, [&](NodeId id) { return session.node(id) == nullptr; });
    session.survey.selection_changed();
}

void begin_manipulation(Session& session, Tool tool, Constraint constraint, Vec2 start, bool by_key) {
    const std::shared_ptr<const Selected> selected = session.selected();
    if (std::ranges::any_of(selected->tops, [&](NodeId id) { return is_locked(session, id); }))
        return session.say(Message::Kind::Warning, "That camera is locked.");
    session.document.end_gesture();
    session.manipulation = {
        tool, constraint, session.projector(), selected->scene->anchor, selected->pivot, selected->axes, start, by_key};
}

void manipulate(Session& session, Vec2 pointer, bool snaps) {
    Manipulation& manipulation = session.manipulation.value();
    const std::string before = manipulation.caption;
    const AffineD change = manipulation.change(pointer, snaps);
    if (manipulation.caption == before) return;
    const std::vector<NodeId> nodes = session.selected()->tops;
    const Aiming aim = nodes.size() == 1 ? Aiming::Stays : Aiming::Follows;
    revise(session, kToolNames[size_t(manipulation.tool)],
           [&](SceneDraft& draft) { move_nodes(draft, nodes, change, aim); });
}

void end_manipulation(Session& session, bool keep) {
    const Tool tool = std::exchange(session.manipulation, std::nullopt).value().tool;
    if (!keep) revise(session, kToolNames[size_t(tool)], [](SceneDraft&) {});
    session.document.end_gesture();
}

}  // namespace glint::viewer
