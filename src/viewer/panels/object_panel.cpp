#include "import/material_needs.h"
#include "viewer/model/transform.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

void transform_rows(Affine& to_world, const Vec3d& anchor, float scale) {
    // Decomposing anew at each frame would make the angles jump as one is dragged through 90 degrees.
    static Transform shown;
    static Affine shown_for;
    if (to_world != shown_for) shown = decompose(to_world);
    if (ui::point("Position", shown.position, anchor, scale / 500)) to_world.origin = shown.position;
    bool reshaped = ui::vector("Rotation", shown.degrees, 0.5F, "%.1f°");
    const float size = max(max_component(abs(shown.scale)), 1e-6F);
    reshaped |= ui::vector("Scale", shown.scale, size / 200);
    if (float resized = size; ui::slider("Size", resized, {0, 2 * size, 1e-6F, 1e15F, "%.4g"})) {
        shown.scale *= resized / size;
        reshaped = true;
    }
    if (reshaped) to_world = compose(shown);
    shown_for = to_world;
}

void edit_object(Session& session, const Scene& scene, uint32_t index) {
    Object object = scene.objects[index];
    ui::text_field("Name", object.name);
    material_choice("Material", scene, object.material, false);
    if (ui::section("Transform")) transform_rows(object.to_world, scene.anchor, view_scale(session));
    if (ui::section("Visibility")) {
        ui::toggle("Visible", object.visible);
        ui::toggle("Shadow catcher", object.shadow_catcher);
        ui::option_tooltip("shadow-catcher");
        ui::toggle("Inside out", object.inside_out);
        ui::tooltip("Swaps front and back");
    }
    if (ui::section("Geometry")) {
        ui::readout("Shape", std::array{"Mesh", "Exact sphere", "Exact disk"}[size_t(object.shape)]);
        if (object.shape == Shape::Mesh) {
            const Mesh& mesh = *scene.meshes[object.mesh];
            ui::readout("Triangles", ui::si_text(double(mesh.triangles.size())));
            ui::readout("Vertices", ui::si_text(double(mesh.positions.size())));
            ui::readout("Normals", mesh.normals.empty() ? "Faceted" : "Smooth");
            ui::readout("UV sets", std::to_string(int(!mesh.uvs[0].empty()) + int(!mesh.uvs[1].empty())));
        }
    }
    if (object == scene.objects[index]) return;
    session.document.edit("Edit object", [&](Scene& edited) {
        const bool new_material = edited.objects[index].material != object.material;
        edited.objects[index] = object;
        if (new_material) generate_missing_tangents(edited);
    });
}

/// As the place that the light comes from, which is how people think of a sun.
void direction_rows(Vec3& direction) {
    const Vec3 source = normalize_or(-direction, {0, 1, 0});
    float elevation = degrees(std::asin(clamp(source.y, -1.0F, 1.0F)));
    float azimuth = degrees(std::atan2(source.z, source.x));
    bool turned = ui::slider("Elevation", elevation, {-90, 90, -89.9F, 89.9F, "%.1f°"});
    turned |= ui::slider("Azimuth", azimuth, {-180, 180, -360, 360, "%.1f°"});
    if (!turned) return;
    const float level = std::cos(radians(elevation));
    direction =
        -Vec3{level * std::cos(radians(azimuth)), std::sin(radians(elevation)), level * std::sin(radians(azimuth))};
}

void emission_rows(Light& light) {
    const bool sun = light.kind == LightKind::Sun;
    ui::color("Colour", light.color, 1e30F);
    ui::slider(sun ? "Irradiance" : "Intensity", light.intensity, ui::at_least_zero(sun ? 10 : 100));
    if (bool tinted = light.temperature > 0; ui::toggle("Black body", tinted)) light.temperature = tinted ? 6500 : 0;
    if (light.temperature > 0) ui::slider("Temperature", light.temperature, {1000, 12000, 1000, 40000, "%.0f K"});
    if (sun) ui::slider("Diameter", light.diameter_degrees, {0, 20, 0, 90, "%.2f°"});
}

void cone_rows(Light& light) {
    if (ui::slider("Outer angle", light.outer_degrees, {0, 90, 0.1F, 90, "%.1f°"})) {
        light.inner_degrees = min(light.inner_degrees, light.outer_degrees);
    }
    ui::slider("Inner angle", light.inner_degrees, {0, 90, 0, light.outer_degrees, "%.1f°"});
    ui::choice("Falloff", light.falloff, std::array{"Squared cosine", "Linear in angle"});
}

void edit_light(Session& session, const Scene& scene, uint32_t index) {
    Light light = scene.lights[index];
    ui::text_field("Name", light.name);
    ui::choice("Kind", light.kind, std::array{"Point", "Spot", "Sun"});
    ui::toggle("Visible", light.visible);
    if (ui::section("Emission")) emission_rows(light);
    if (ui::section("Placement")) {
        if (light.kind != LightKind::Sun)
            ui::point("Position", light.position, scene.anchor, view_scale(session) / 500);
        if (light.kind != LightKind::Point) direction_rows(light.direction);
        if (ui::button("", "Place at the camera")) {
            light.position = session.viewpoint.from;
            light.direction = -session.viewpoint.to_world().z;
        }
    }
    if (light.kind == LightKind::Spot && ui::section("Cone")) cone_rows(light);
    if (light != scene.lights[index]) {
        session.document.edit("Edit light", [&](Scene& edited) { edited.lights[index] = light; });
    }
}

}  // namespace

void object_panel(Session& session) {
    const std::shared_ptr<const Scene> scene = session.document.scene();
    const auto [kind, index] = session.selection;
    if (!session.selection.is_placed()) return ui::hint("Click an object in the picture, or a light in the outliner.");
    ImGui::PushID(int(index));
    kind == Selection::Kind::Object ? edit_object(session, *scene, index) : edit_light(session, *scene, index);
    ImGui::PopID();
}

}  // namespace glint::viewer
