#pragma once

#include <map>

#include "import/mitsuba/mesh_needs.h"
#include "import/mitsuba/xml.h"

namespace glint::mitsuba {

/// An object whose own `to_world` is yet to be set.
struct ShapeObject {
    Object object;
    PreciseAffine to_world;
};

/// Reads the geometry of shapes. Those that name the same file share a mesh.
class GeometryReader {
public:
    GeometryReader(const Document& document, Scene& scene) : document_(document), scene_(scene) {}

    /// An object that lacks only a material. Nothing, and a message, for a shape that glint lacks or that has no area.
    std::optional<ShapeObject> read(const Plugin& shape, const MeshNeeds& needs);

private:
    /// Everything that decides a mesh.
    struct Recipe {
        std::string type;
        std::filesystem::path file;
        uint32_t index = 0;
        bool face_normals = false, flip_v = false;
        bool tangents = false, mirrored = false, flipped = false;  ///< The last two matter only to tangents.
        MeshAttribute colors;

        auto operator<=>(const Recipe&) const = default;
    };
    struct Built {
        uint32_t mesh = kNone;
        bool front_by_winding = false;  ///< The file gives no normals to tell the front by.
    };

    Built build(const Recipe& recipe);
    void settle_colors(Mesh& mesh, const Recipe& recipe) const;
    Mesh load(const Recipe& recipe, bool& face_normals);

    const Document& document_;
    Scene& scene_;
    std::map<Recipe, Built> built_;
    std::map<std::filesystem::path, std::string> serialized_files_;
};

}  // namespace glint::mitsuba
