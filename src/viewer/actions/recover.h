// Autosave, and the offer of what an earlier run has left.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

/// Edits are kept under this folder from now on. If an earlier run has left some there, the user is asked.
void start_autosave(Session& session, const std::filesystem::path& root);
/// Call about twice a second.
void autosave(Session& session);
/// For a window that is closed in good order.
void end_autosave(Session& session);

enum class Recovery { Recover, Discard, Later };
void answer_recovery(Session& session, Recovery answer);

}  // namespace glint::viewer
