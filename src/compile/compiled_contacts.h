#pragma once

#include <array>
#include <optional>

#include "compile/compiled_geometry.h"
#include "kernels/scene_view.h"

namespace glint {

/// Which triangles of the objects that paths go through may touch another surface. Most do not, and a path that crosses
/// one of those is spared the search of `kernels/path/contact.h`. A wrong "may" costs only time.
class CompiledContacts {
public:
    /// Gives whether any object is crossed, in which case `mark_triangles` must follow.
    bool update_objects(const CompiledGeometry& geometry, const std::vector<MaterialData>& materials);
    /// Objects past the first `most_triangles` stay unmarked, and are always searched. After a few objects have
    /// moved, only their triangles and those near them are looked at again.
    void mark_triangles(const CompiledGeometry& geometry, const SceneView& scene, size_t most_triangles);
    ContactView view(const PlaceArray& place) const;

private:
    enum class Crossing : uint8_t { None, Sheet, Solid };

    /// Where a mark of "no" may have become wrong. Nothing if it is quicker to start afresh.
    std::optional<std::vector<Bounds>> changed_places(const CompiledGeometry& geometry) const;
    bool has_changed(const CompiledGeometry& geometry, size_t object) const;

    std::vector<Crossing> crossings_;  ///< For each object.
    /// What the marks hold for.
    std::vector<Crossing> marked_crossings_;
    std::vector<ObjectData> marked_objects_;
    std::array<uint64_t, 2> marked_meshes_{};
    float marked_reach_ = 0;
    std::vector<float> widest_margins_;  ///< Of each object's triangles.
    float reach_ = 0;
    FlatArray<uint32_t> first_marks_;
    FlatArray<uint8_t> marks_;
};

}  // namespace glint
