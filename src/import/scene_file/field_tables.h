// The plain fields of each part of a scene. docs/scene-file.md and docs/scene.schema.json list the same keys.
#pragma once

#include <array>

#include "import/import.h"
#include "import/scene_file/fields.h"

namespace glint::scene_file {

inline constexpr int64_t kVersion = 2;

inline constexpr std::array<std::string_view, 5> kChannelNames{"rgb", "red", "green", "blue", "alpha"};
inline constexpr std::array<std::string_view, 5> kSkyNames{"none", "color", "map", "studio", "daylight"};

Fields texture_fields(Texture& texture);
Fields medium_fields(Medium& medium);
Fields material_fields(Material& material);
Fields object_fields(Object& object);
Fields light_fields(Light& light);
Fields sky_fields(Sky& sky);
Fields camera_fields(Camera& camera);
Fields settings_fields(RenderSettings& settings);

/// The keys of a placed model that say how to read it.
Members write_options(const ImportOptions& options);

/// Whether a material's input is the name of a file, and not a value.
bool is_image_name(const JsonValue& input);

inline bool is_emission(Param param) { return param == Param::EmissionColor || param == Param::EmissionLuminance; }

/// Whether an image for this input is sRGB unless the file says otherwise.
inline bool takes_srgb(const ParamInfo& info) { return info.type == ParamType::Color; }

}  // namespace glint::scene_file
