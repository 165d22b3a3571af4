#pragma once

#include "import/precise_affine.h"
#include "import/scene_file/fields.h"

namespace glint::scene_file {

/// `keys` and those that `read_transform` reads.
Keys with_transform_keys(Keys keys);

/// From "matrix"; or from "scale", then one of "rotate", "facing" and "look_at", then "position".
PreciseAffine read_transform(const JsonValue& json);
Members write_transform(const AffineD& transform);
bool has_transform(const JsonValue& json);
Vec3d read_scale(const JsonValue& json);
/// About X, then Y, then Z.
PreciseAffine euler_rotation(const Vec3d& degrees);

/// Three rows of four numbers, or four rows.
PreciseAffine read_matrix(const JsonValue& json);
std::string matrix_text(const AffineD& matrix);

/// In the user's coordinates; 0 without the key.
Vec3d read_position(const JsonValue& json);
/// Refuses a zero vector.
Vec3 read_direction(const JsonValue& json);
/// From `position` to the point that `json` gives, which must be another.
Vec3 read_line_of_sight(const JsonValue& json, const Vec3d& position, const Vec3d& anchor);

/// Refuses an object that has `key` together with any of `others`.
void refuse_together(const JsonValue& json, std::string_view key, const Keys& others);

}  // namespace glint::scene_file
