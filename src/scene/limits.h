// What the readers refuse, before allocating for it. docs/formats.md states these figures.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace glint {

inline constexpr uint64_t kMaxVertices = 500'000'000;   ///< In one file.
inline constexpr uint64_t kMaxTriangles = 500'000'000;  ///< In one file, not counting instances.
inline constexpr uint64_t kMaxObjects = 16'000'000;     ///< In the scene, once instances are expanded.
inline constexpr uint64_t kMaxMaterials = 1'000'000;
inline constexpr uint64_t kMaxFaceCorners = 100'000;
inline constexpr uint64_t kMaxIncludeDepth = 32;   ///< Files that name files.
inline constexpr uint64_t kMaxMaterialDepth = 8;   ///< Blends and backs within one another, in a scene file.
inline constexpr uint64_t kMaxNestingDepth = 256;  ///< Elements within elements.

/// Throws an InputError such as "big.ply:3: 2000000000 vertices is over the limit of 500000000".
void check_limit(const std::string& place, uint64_t count, uint64_t limit, std::string_view what);

/// Throws an InputError if a scene of that many objects could not be rendered in the free memory. A small file can ask
/// for millions, by instances of instances.
void check_room_for_objects(const std::string& place, uint64_t count);

}  // namespace glint
