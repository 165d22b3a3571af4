// From changes that were made to a scene's flat lists, to its text.
#pragma once

#include "edit/draft.h"

namespace glint {

/// The same scene as its origin's text gives it, ready for a SceneDraft. Whatever options, staging or a program have
/// changed or appended since it was read is written into the text. Objects and materials may be numbered anew.
Scene settle(const Scene& scene);

/// The same with a text of its own, which names no model.
Scene flatten(const Scene& scene);

/// `edited` is a copy of the draft's scene with things changed or appended. Returns false, with the draft untouched, if
/// the text cannot follow: something is gone, has another mesh, or has moved out of its place in the tree.
bool take_changes(SceneDraft& draft, const Scene& edited);

}  // namespace glint
