#include <fmt/core.h>

#include <algorithm>

#include "edit/materials.h"
#include "scene/metals.h"
#include "viewer/model/input_help.h"
#include "viewer/model/material_layout.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

constexpr std::array kModelNames{"OpenPBR Surface", "Conductor", "Dielectric", "Thin dielectric",
                                 "Plastic",         "Boundary",  "Blend"};

const ParamInfo& info_of(Param param) { return param_table()[size_t(param)]; }

void input_control(const ParamInfo& info, Input& input) {
    const float greatest = info.bounded ? info.high : 1e30F;
    if (info.type == ParamType::Color && info.high > 1) {
        ui::triple("value", input.value, 0.01F, info.low, greatest, "%.3f");
    } else if (info.type == ParamType::Color) {
        ui::swatch("value", input.value, greatest);
    } else if (info.type == ParamType::Map && !input.textured()) {
        ImGui::BeginDisabled();
        ImGui::Button("No map", {ImGui::CalcItemWidth(), 0});
        ImGui::EndDisabled();
    } else {
        const float least = info.low < 0 && !info.bounded ? -greatest : info.low;
        const ui::Range range{info.low, info.high, least, greatest, info.high > 10 ? "%.1f" : "%.3f"};
        if (float value = input.value.x; ui::bar("value", value, range)) input.value = splat(value);
    }
}

void input_row(Session& session, uint32_t index, Material& material, Param param, const InputGroup& group) {
    const ParamInfo& info = info_of(param);
    Input& input = material[param];
    ImGui::PushID(int(param));
    ui::label(input_label(param, group), ImGui::GetFrameHeight() + scaled(2));
    input_control(info, input);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) input.value = info.default_value;
    ui::tooltip(fmt::format("{}\n{}; right-click resets it", input_help(param), info.name));
    ImGui::SameLine(0, scaled(2));
    texture_button(session, index, param);
    ImGui::PopID();
}

/// Whether the layer shows at all.
bool is_in_use(const Material& material, const InputGroup& group) {
    if (group.title == "Emission") return material.emits();
    if (info_of(group.params.front()).name.ends_with("_weight")) return material[group.params.front()].value.x > 0;
    return std::ranges::any_of(group.params,
                               [&](Param param) { return material[param] != Input{info_of(param).default_value}; });
}

/// A choice that would make a material part of itself is refused.
void link_row(Session& session, const Scene& scene, uint32_t index, const char* name, uint32_t& link, bool allow_none) {
    uint32_t chosen = link;
    if (material_choice(name, *session.inventory(), chosen, allow_none, ImGui::GetFrameHeight() + scaled(2))) {
        if (chosen != kNone && depends_on(scene, chosen, index)) {
            session.say(Message::Kind::Warning, "A material cannot be part of itself.");
        } else {
            link = chosen;
        }
    }
    if (link == kNone) return;
    ImGui::SameLine(0, scaled(2));
    ImGui::PushID(name);
    if (ui::icon_button(icons::kMaterial, "Edit this material"))
        session.select({.material = name_of_material(scene, link)});
    ImGui::PopID();
}

void metal_row(Session& session, uint32_t index, const Material& material) {
    const std::span<const Metal> metals = metal_table();
    const auto name = [&](uint32_t i) { return fmt::format("{} ({})", metals[i].name, metals[i].formula); };
    const auto is_applied = [&](const Metal& metal) {
        Material applied = material;
        apply_metal(metal, applied);
        return std::ranges::equal(applied.inputs, material.inputs, [](const Input& a, const Input& b) {
            return a.texture == b.texture && length(a.value - b.value) < 1e-3F;
        });
    };
    auto current = uint32_t(std::ranges::find_if(metals, is_applied) - metals.begin());
    ui::label("Measured metal");
    if (ui::long_choice("metal", current < metals.size() ? name(current) : "Choose…", uint32_t(metals.size()), name,
                        current)) {
        edit(session, "Choose metal",
             [&](SceneDraft& draft) { MaterialEditor(draft).set_metal(index, metals[current].name); });
    }
}

void model_rows(Session& session, const Scene& scene, uint32_t index, Material& material) {
    using enum MaterialModel;
    const MaterialModel model = material.model;
    if (model == Blend) {
        link_row(session, scene, index, "First", material.blend[0], false);
        link_row(session, scene, index, "Second", material.blend[1], false);
    }
    if (model == Conductor || model == Dielectric || model == Plastic) {
        ui::choice("Microfacets", material.microfacets, std::array{"GGX", "Beckmann"});
    }
    if (model == Plastic) ui::toggle("Nonlinear", material.nonlinear);
    if (model == Layered || model == Conductor) metal_row(session, index, material);
}

void option_rows(Session& session, const Scene& scene, uint32_t index, Material& material) {
    if (material.model == MaterialModel::Layered) {
        ui::toggle("Thin-walled", material.thin_walled);
        ui::toggle("glTF's specular", material.gltf_inputs);
        ui::tooltip("Reads specular weight, colour and anisotropy as glTF defines them");
    }
    ui::toggle("Unlit", material.unlit);
    ui::toggle("Vertex colours", material.vertex_colors);
    if (material.vertex_colors) ui::toggle("Vertex alpha", material.vertex_alpha);
    ui::slider("Alpha cutoff", material.alpha_cutoff, {});
    ui::toggle("Back reflects", material.reflects_on_back);
    ui::toggle("Back emits", material.emits_on_back);
    ui::toggle("Back is culled", material.culls_back);
    ui::tooltip("The camera looks through the back, as in a rasteriser");
    link_row(session, scene, index, "Back material", material.back, true);
}

void interior_rows(const Session& session, Material& material) {
    ui::number("Priority", material.priority, 0, 255);
    ui::tooltip("Where refractive shapes overlap, the highest fills the overlap. 0 takes no part.");
    medium_rows("Explicit medium", material.interior, view_scale(session) / 10);
}

/// Which material the selection wears; or the part of a selected model that was clicked.
void assignment_row(Session& session, const Selected& selected) {
    uint32_t worn = selected.material;
    const bool chosen =
        material_choice("Material", *session.inventory(), worn, false, ImGui::GetFrameHeight() + scaled(2));
    ImGui::SameLine(0, scaled(2));
    const bool copied = ui::icon_button(icons::kCopy, "Give this a copy of its own");
    if (!chosen && !copied) return;
    const NodeId clicked = session.selection.clicked;
    edit(session, "Assign material", [&](SceneDraft& draft) {
        MaterialEditor materials(draft);
        const std::string name = copied ? materials.copy(worn) : materials.name_of(worn);
        for (const NodeId node : session.node(clicked) != nullptr ? std::vector{clicked} : selected.tops)
            assign_material(draft, node, name);
    });
}

}  // namespace

bool material_choice(const char* name, const Inventory& inventory, uint32_t& material, bool allow_none,
                     float reserved) {
    const uint32_t offset = allow_none ? 1 : 0;
    const auto material_in = [&](uint32_t row) { return row < offset ? kNone : inventory.materials[row - offset]; };
    const auto label = [&](uint32_t index) {
        return index == kNone ? "None" : material_label(*inventory.scene, index);
    };
    uint32_t row = kNone;
    ui::label(name, reserved);
    if (!ui::long_choice(
            name, label(material), uint32_t(inventory.materials.size()) + offset,
            [&](uint32_t i) { return label(material_in(i)); }, row))
        return false;
    material = material_in(row);
    return true;
}

void material_panel(Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    const std::shared_ptr<const Scene> scene = selected->scene;
    const uint32_t index = selected->material;
    if (index == kNone) return ui::hint("Click an object in the picture, or a material in the outliner.");
    Material material = scene->materials[index];
    ImGui::PushID(material.name.c_str());
    ui::image(session.thumbnails.material(*scene, index), {scaled(96), scaled(96)});
    if (selected->active != nullptr) assignment_row(session, *selected);
    ui::text_field("Name", material.name);
    if (MaterialModel model = material.model; ui::choice("Model", model, kModelNames)) {
        edit(session, "Change material model", [&](Scene& edited) { set_model(edited, index, model); });
    }
    model_rows(session, *scene, index, material);
    for (const InputGroup& group : input_groups(material.model)) {
        const bool in_use = is_in_use(material, group);
        if (!ui::section(group.title.c_str(), in_use || group.title == "Surface", in_use)) continue;
        for (const Param param : group.params) input_row(session, index, material, param, group);
    }
    if (ui::section("Interior", false, material.interior || material.priority > 0)) interior_rows(session, material);
    if (ui::section("Options", false)) option_rows(session, *scene, index, material);
    ImGui::PopID();

    if (material == scene->materials[index]) return;
    edit(session, "Edit material", [&](Scene& edited) { edited.materials[index] = material; });
    if (session.selection.material && material.name != scene->materials[index].name)
        session.select({.material = MaterialName{material.name}});
}

}  // namespace glint::viewer
