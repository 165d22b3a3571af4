// Every edit from the interface goes through here. One that fails is reported, and changes nothing.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

using Change = std::function<void(SceneDraft&)>;

void edit(Session& session, const std::string& name, const Change& change);
void edit(Session& session, const std::string& name, const std::function<void(Scene&)>& change);
/// See `Document::revise`.
void revise(Session& session, const std::string& name, const Change& change);
/// Selects the nodes that the change returns.
void edit_and_select(Session& session, const std::string& name,
                     const std::function<std::vector<NodeId>(SceneDraft&)>& change);

/// For a change that makes the scene read this file: that is done in the background, and `then` makes the change.
void read_ahead(Session& session, const std::filesystem::path& file, const Change& change,
                const std::function<void(const Scene& read)>& then);

void undo(Session& session);
void redo(Session& session);
/// Brings the view and the selection into line with the scene, whose anchor was `earlier`.
void follow_scene(Session& session, const Vec3d& earlier);

void begin_manipulation(Session& session, Tool tool, Constraint constraint, Vec2 start, bool by_key);
void manipulate(Session& session, Vec2 pointer, bool snaps);
void end_manipulation(Session& session, bool keep);

}  // namespace glint::viewer
