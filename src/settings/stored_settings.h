// The "settings" of a scene file: the options that a scene stores, as typed JSON.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/json.h"
#include "scene/scene.h"

namespace glint {

struct StoredSetting {
    std::string key;
    std::function<void(RenderSettings&, const JsonValue&)> read;
    std::function<std::string(const RenderSettings&)> write;  ///< As JSON text.
    std::string schema;                                       ///< JSON Schema, on one line.
};

std::span<const StoredSetting> stored_settings();

}  // namespace glint
