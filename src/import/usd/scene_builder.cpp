#include "import/usd/scene_builder.h"

#include <tbb/parallel_for.h>

#include "import/material_needs.h"
#include "import/usd/cameras.h"
#include "import/usd/lights.h"
#include "import/usd/materials.h"
#include "mesh/doubled_faces.h"
#include "scene/limits.h"

namespace glint::usd {
namespace {

class SceneBuilder {
public:
    SceneBuilder(const Stage& stage, Rig& rig, ImportContext& context)
        : stage_(stage),
          rig_(rig),
          context_(context),
          assets_(stage, context),
          materials_(stage, assets_, rig.file, scene_, context),
          parts_(stage.prims.size()) {}

    Scene build(const std::vector<Placement>& placements) {
        context_.progress("Reading materials", 0.3F);
        for (const Placement& placement : placements) bind_materials(placement.prim);
        context_.progress("Building meshes", 0.6F);
        read_geometries();
        uint64_t objects = 0;
        for (const Placement& placement : placements) objects += parts_[placement.prim].size();
        check_limit(rig_.file, objects, kMaxObjects, "objects");
        check_room_for_objects(rig_.file, objects);
        std::vector<uint32_t> groups(placements.size(), kNone);
        for (uint32_t at = 0; at < placements.size(); ++at) {
            const Placement& placement = placements[at];
            const Prim& prim = stage_.prims[placement.prim];
            uint32_t parent = placement.parent == kNone ? kNone : groups[placement.parent];
            const bool has_children = at + 1 < placements.size() && placements[at + 1].parent == at;
            if (has_children || parts_[placement.prim].size() > 1) {
                nodes_.push_back({prim.name, NodeKind::Group, parent});
                parent = groups[at] = uint32_t(nodes_.size() - 1);
            }
            add_contents(placement, at, parent);
        }
        check_limit(rig_.file, scene_.materials.size(), kMaxMaterials, "materials");
        rig_.aspect = float(scene_.settings.width) / float(scene_.settings.height);
        scene_.anchor = find_anchor(placements);
        if (const size_t hidden = rig_.place(scene_, stage_, placements))
            context_.diagnostics.note(rig_.file, "hid an object whose transform has a scale of 0 or is not finite",
                                      hidden);
        if (scene_.objects.empty()) context_.diagnostics.warn(rig_.file, "the stage has nothing to render");
        generate_missing_tangents(scene_);
        settle_doubled_faces(scene_, rig_.file, context_.diagnostics);
        scene_.tree = std::make_shared<const SceneTree>(std::move(nodes_));
        scene_.variant_names = stage_.variants;
        return std::move(scene_);
    }

private:
    /// The faces of a shape that have one material.
    struct Part {
        uint32_t number, material, reading;
    };

    void bind_materials(uint32_t index) {
        const Prim& prim = stage_.prims[index];
        if (prim.geometry == kAbsent || !parts_[index].empty()) return;
        const Geometry& geometry = stage_.geometries[prim.geometry];
        const auto [first_part, is_new_geometry] = first_parts_.try_emplace(prim.geometry);
        if (is_new_geometry) first_part->second = has_faces_outside_subsets(geometry) ? 0 : 1;
        for (uint32_t part = first_part->second; part < prim.materials.size(); ++part) {
            auto [material, primvars] = materials_.bind(prim.materials[part], prim);
            if (geometry.type == "Sphere") {
                parts_[index].push_back({part, material, kNone});
                break;
            }
            const auto [entry, is_new] =
                readings_.try_emplace({prim.geometry, primvars}, uint32_t(rig_.readings.size()));
            if (is_new) rig_.readings.push_back({prim.geometry, primvars, std::vector(prim.materials.size(), kNone)});
            uint32_t& mesh = rig_.readings[entry->second].meshes[part];
            mesh = 0;
            parts_[index].push_back({part, material, entry->second});
        }
    }

    static bool has_faces_outside_subsets(const Geometry& geometry) {
        if (geometry.subsets.empty() || geometry.varies || geometry.type != "Mesh") return true;
        std::vector<bool> covered(Attributes(geometry.attributes).integers("faceVertexCounts").size());
        for (const Attribute& subset : geometry.subsets) {
            for (const int face : subset.integers) {
                if (size_t(face) < covered.size()) covered[face] = true;
            }
        }
        return std::ranges::count(covered, false) > 0;
    }

    /// Fills in the meshes that `bind_materials` has marked as wanted, and drops the parts that stay empty.
    void read_geometries() {
        rig_.levels = subdivision_levels(stage_, rig_.file, context_.diagnostics);
        std::vector<std::vector<Mesh>> meshes(rig_.readings.size());
        tbb::parallel_for(size_t{0}, meshes.size(), [&](size_t i) {
            meshes[i] = read_meshes(stage_.geometries[rig_.readings[i].geometry], rig_.readings[i].primvars,
                                    rig_.levels, rig_.file, context_.diagnostics);
        });
        for (size_t i = 0; i < meshes.size(); ++i) {
            for (size_t part = 0; uint32_t& index : rig_.readings[i].meshes) {
                Mesh& mesh = meshes[i][part++];
                if (mesh.triangles.empty() && !stage_.geometries[rig_.readings[i].geometry].varies) index = kNone;
                if (index == kNone) continue;
                index = uint32_t(scene_.meshes.size());
                scene_.meshes.push_back(Rig::shared(std::move(mesh)));
            }
        }
        for (std::vector<Part>& parts : parts_)
            std::erase_if(parts, [&](const Part& part) { return part.reading != kNone && mesh_of(part) == kNone; });
    }

    uint32_t mesh_of(const Part& part) const {
        return part.reading == kNone ? kNone : rig_.readings[part.reading].meshes[part.number];
    }

    void add_contents(const Placement& placement, uint32_t at, uint32_t parent) {
        const Prim& prim = stage_.prims[placement.prim];
        const auto link = [&](NodeKind kind, size_t index, const std::string& name) {
            rig_.links.push_back({kind, at, uint32_t(index)});
            nodes_.push_back({name, kind, parent, uint32_t(index)});
        };
        const std::vector<Part>& parts = parts_[placement.prim];
        for (const Part& part : parts) {
            const bool is_subset = parts.size() > 1 && part.number > 0;
            link(NodeKind::Object, scene_.objects.size(),
                 is_subset ? stage_.geometries[prim.geometry].subsets[part.number - 1].name : prim.name);
            scene_.objects.push_back(
                {prim.name, part.reading == kNone ? Shape::Sphere : Shape::Mesh, mesh_of(part), part.material});
        }
        if (prim.type == "Camera") {
            if (scene_.cameras.empty() || placement.prim == stage_.camera) {
                scene_.active_camera = uint32_t(scene_.cameras.size());
                scene_.settings = {};
                fit_image(stage_, prim, scene_.settings);
            }
            link(NodeKind::Camera, scene_.cameras.size(), prim.name);
            scene_.cameras.emplace_back();
        }
        if (!prim.is_light) return;
        const std::string place = place_of(rig_.file, prim.name);
        const LuxLight light(prim, to_float(placement.to_world), float(stage_.metres_per_unit), place);
        light.report(context_.diagnostics);
        if (prim.geometry != kAbsent) {
            light_up(std::span(scene_.objects).last(parts.size()), light, placement);
        } else if (light.kind() == LuxLight::Kind::Punctual) {
            link(NodeKind::Light, scene_.lights.size(), prim.name);
            scene_.lights.emplace_back();
        } else if (light.kind() == LuxLight::Kind::Area) {
            link(NodeKind::AreaLight, scene_.objects.size(), prim.name);
            add_area_light(light, place);
        } else if (light.kind() == LuxLight::Kind::Dome && placement.visible) {
            add_dome(light, place);
        }
    }

    /// As in USD's renderers, it casts no shadow and the camera does not see it.
    void add_area_light(const LuxLight& light, const std::string& place) {
        Object object = light.shape();
        Material material = matte({0, 0, 0}).set(Param::EmissionLuminance, 1);
        material.name = object.name;
        material.model = MaterialModel::Boundary;
        material.emits_on_back = false;
        if (Texture texture = light.texture() ? assets_.load(*light.texture(), place) : Texture{}; texture.bitmap)
            material[Param::EmissionColor].texture = add_texture(scene_, std::move(texture));
        object.material = add_material(scene_, std::move(material));
        if (const std::shared_ptr<const Mesh> mesh = light.shape_mesh()) {
            const auto [entry, is_new] = light_meshes_.try_emplace(mesh.get(), uint32_t(scene_.meshes.size()));
            if (is_new) scene_.meshes.push_back(mesh);
            object.mesh = entry->second;
        }
        scene_.objects.push_back(std::move(object));
    }

    /// A shape with LightAPI. Its material's own glow, if it has any, tints the light.
    void light_up(std::span<Object> objects, const LuxLight& light, const Placement& placement) {
        const Prim& prim = stage_.prims[placement.prim];
        const Affine to_world = to_float(Rig::object_to_world(stage_, placement));
        double area = 0;
        for (const Object& object : objects) {
            if (object.shape == Shape::Sphere) {
                area += 4 * kPi * std::cbrt(sqr(to_world.determinant()));
                continue;
            }
            const std::vector<Vec3>& points = scene_.meshes[object.mesh]->positions;
            for (const auto& [a, b, c] : scene_.meshes[object.mesh]->triangles)
                area +=
                    length(cross(to_world.vector(points[b] - points[a]), to_world.vector(points[c] - points[a]))) / 2;
        }
        const bool tinted = Attributes(prim.attributes).text("light:materialSyncMode") == "materialGlowTintsLight";
        for (Object& object : objects) {
            Material material = scene_.materials[object.material];
            if (!tinted || !material.emits()) {
                material[Param::EmissionColor] = material[Param::EmissionLuminance] = {splat(1)};
                material.vertex_emission = false;
            }
            material[Param::EmissionColor].value *= light.radiance(float(area));
            material.emits_on_back = Attributes(stage_.geometries[prim.geometry].attributes).number("doubleSided") != 0;
            object.material = add_material(scene_, std::move(material));
        }
    }

    void add_dome(const LuxLight& light, const std::string& place) {
        if (scene_.sky.kind != SkyKind::None) return context_.diagnostics.warn(place, "left out a second dome light");
        scene_.sky = light.dome(stage_.z_up);
        if (const Texture texture = light.texture() ? assets_.load(*light.texture(), place) : Texture{};
            texture.bitmap) {
            scene_.sky.kind = SkyKind::Map;
            scene_.sky.map = texture.bitmap;
            scene_.sky.file = texture.file;
        }
    }

    Vec3d find_anchor(const std::vector<Placement>& placements) const {
        std::vector<Bounds> boxes = local_bounds(scene_);
        for (const auto& [kind, at, index] : rig_.links) {
            if (kind == NodeKind::Object || kind == NodeKind::AreaLight)
                boxes[index] = transformed(boxes[index], to_float(Rig::object_to_world(stage_, placements[at])));
        }
        return choose_anchor(boxes);
    }

    const Stage& stage_;
    Rig& rig_;
    ImportContext& context_;
    Scene scene_;
    Assets assets_;
    Materials materials_;
    std::vector<std::vector<Part>> parts_;  ///< Of each prim.
    std::map<std::pair<uint32_t, PrimvarChoice>, uint32_t> readings_;
    std::map<uint32_t, uint32_t> first_parts_;  ///< Of each geometry.
    std::map<const Mesh*, uint32_t> light_meshes_;
    std::vector<Node> nodes_;
};

}  // namespace

Scene build_scene(const Stage& stage, const std::vector<Placement>& placements, Rig& rig, ImportContext& context) {
    return SceneBuilder(stage, rig, context).build(placements);
}

}  // namespace glint::usd
