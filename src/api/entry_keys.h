// An entry's keys as a program sets and reads them, one at a time.
#pragma once

#include <optional>

#include "base/json_draft.h"
#include "import/scene_file/entries.h"

namespace glint::api {

/// Null removes a key, and any other value also removes the keys that it excludes. A matrix that gives way to one of
/// "position", "rotate" and "scale" leaves the other two behind.
void merge_keys(JsonDraft& entry, scene_file::List list, const JsonValue& changes);

/// JSON text: what the key says, or what holds without it. Nothing if entries have no such key.
std::optional<std::string> value_of(const JsonValue& entry, scene_file::List list, const std::string& key);

/// Whether they do no more than place it.
bool only_move(const JsonValue& changes);

}  // namespace glint::api
