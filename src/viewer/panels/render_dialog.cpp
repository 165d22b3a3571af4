#include <fmt/format.h>

#include "layers/denoiser.h"
#include "task/task.h"
#include "viewer/actions/final_render.h"
#include "viewer/clock.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

using Shots = FinalRender::Shots;

/// Returns whether it has changed which files are written.
bool shot_rows(Session& session, FinalRender& render) {
    const std::shared_ptr<const Inventory> inventory = session.inventory();
    const SceneTree& tree = *inventory->scene->tree;
    bool changed = ui::choice("Render", render.shots, std::array{"One camera", "All cameras", "A turntable"});
    if (render.shots != Shots::AllCameras) {
        const Node* camera = session.node(render.camera);
        const auto name = [&](uint32_t i) { return tree[inventory->cameras[i]].name; };
        ui::label("Camera");
        if (uint32_t row = kNone; ui::long_choice("camera", camera != nullptr ? camera->name : "",
                                                  uint32_t(inventory->cameras.size()), name, row))
            render.camera = tree[inventory->cameras[row]].id;
    }
    if (render.shots != Shots::Turntable) return changed;
    changed |= ui::number("Steps", render.steps, 1, 3600);
    std::vector<std::string_view> names;
    for (const uint32_t node : turntable_nodes(session)) names.push_back(tree[node].name);
    ui::readout("Turns", fmt::format("{}", fmt::join(names, ", ")));
    ui::tooltip("The selection, or else the product. The camera, lights and backdrop stay.");
    return changed;
}

void setting_rows(Session& session, FinalRender& render) {
    if (shot_rows(session, render)) render.may_replace = false;
    aspect_row(session);
    RenderSettings settings = session.document.settings();
    size_rows(settings);
    ui::setting("Samples", "spp", settings);
    ui::setting("Transparent background", "transparent", settings);
    session.document.edit_settings(settings);
    if (ui::toggle("Denoise", render.denoise) && !denoiser_problem().empty()) {
        render.denoise = false;
        render.outcome = denoiser_problem();
    }
    ui::option_tooltip("denoise");
    const RenderOptions names{
        .turntable = render.shots == Shots::Turntable ? std::optional(render.steps) : std::nullopt,
        .all_cameras = render.shots == Shots::AllCameras};
    ui::readout("Folder", render.output.parent_path().string());
    ui::readout(is_sequence(names) ? "First file" : "File",
                shot_file(render.output, names, {0, "NAME"}).filename().string());
    if (ui::button("", "Choose…")) ask_for_render_output(session);
}

void progress_rows(RenderRun& run) {
    const double done = (double(run.image) + run.fraction) / double(run.images), seconds = now() - run.started;
    ImGui::ProgressBar(float(done), {-FLT_MIN, scaled(6)}, "");
    if (ImGui::Button("Cancel (Esc)") || ui::pressed(ImGuiKey_Escape)) run.cancelled = true;
    ImGui::SameLine();
    const std::string left = done > 0.01 ? fmt::format(", about {:.0f} s left", seconds * (1 - done) / done) : "";
    ui::text(run.cancelled ? "Stopping…"
                           : fmt::format("Image {} of {}: {:.0f} s{}", run.image + 1, run.images, seconds, left),
             colors::kLabel);
}

void copy_command(Session& session) {
    const bool is_saved = is_scene_file(session.origin.file) && !session.document.modified();
    ImGui::BeginDisabled(!is_saved);
    if (ImGui::Button(is_saved ? "Copy as a command" : "Save, to copy as a command"))
        ImGui::SetClipboardText(
            command_line(session.origin.file, final_options(session), session.final_render.output).c_str());
    ImGui::EndDisabled();
}

void button_row(Session& session, FinalRender& render, bool takes_keys) {
    if (ImGui::Button(render.may_replace ? "Replace (Enter)" : "Render (Enter)") ||
        (takes_keys && ui::pressed(ImGuiKey_Enter)))
        start_final_render(session);
    ImGui::SameLine();
    if (ImGui::Button("Close (Esc)") || (takes_keys && ui::pressed(ImGuiKey_Escape))) render.is_open = false;
    ImGui::SameLine();
    copy_command(session);
    ui::hint(render.outcome, colors::kAccent);
}

}  // namespace

void render_dialog(Session& session) {
    constexpr const char* kTitle = "Render the final picture";
    FinalRender& render = session.final_render;
    if (!render.is_open) render.last_image.release();  // Not on closing, since that frame still draws it.
    // One modal dialog closes another.
    if (!render.is_open || session.file_request || session.save_conflict || session.after_discarding) return;
    if (!ImGui::IsPopupOpen(kTitle)) ImGui::OpenPopup(kTitle);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(window * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({scaled(720), scaled(450)}, window * 0.95F));
    if (!ImGui::BeginPopupModal(kTitle, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
    const bool takes_keys = !ImGui::IsAnyItemActive() && GImGui->OpenPopupStack.Size == 1;
    const float height = max(ImGui::GetContentRegionAvail().y - 3 * ImGui::GetFrameHeightWithSpacing(), 1.0F);
    ImGui::BeginChild("settings", {ImGui::GetContentRegionAvail().x / 2, height});
    ImGui::BeginDisabled(render.run != nullptr);
    setting_rows(session, render);
    ImGui::EndDisabled();
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("picture", {0, height}, false, ImGuiWindowFlags_NoScrollbar);
    const gl::Texture& picture = render.last_image.id() != 0 ? render.last_image : session.picture().texture;
    ui::image(picture.id(), {height * float(picture.size().width + 1) / float(picture.size().height + 1), height});
    ImGui::EndChild();
    render.run ? progress_rows(*render.run) : button_row(session, render, takes_keys);
    if (!render.is_open) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace glint::viewer
