#include <fmt/core.h>

#include <algorithm>

#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

std::string progress_text(const Session& session) {
    const RenderStatus& status = session.status;
    const Picture& picture = session.picture();
    if (status.failed) return "Rendering has failed";
    if (!session.has_scene || picture.revision == 0) return "";
    if (picture.divisor > 1) return fmt::format("Preview at 1/{} size", picture.divisor);
    std::string text = std::to_string(max(status.samples, picture.samples));
    if (session.sample_limit) text += fmt::format(" / {}", session.document.settings().spp);
    const char* state = status.denoising ? "  ·  denoising" : (session.paused ? "  ·  paused" : "");
    return fmt::format("{} samples  ·  {:.1f} s{}", text, status.render_seconds, state);
}

void progress(Session& session) {
    if (ui::icon_button(session.paused ? icons::kPlay : icons::kPause, "Pause or go on (Space)", session.paused)) {
        session.paused = !session.paused;
    }
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(0, std::floor(ImGui::GetFrameHeight() / 2) - scaled(2));
    const ImVec2 size{scaled(110), scaled(4)};
    const bool done = session.picture_is_current() && session.picture().finished && !session.paused;
    const float fraction = done ? 1 : saturate(session.progress());
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, colors::kButton, scaled(2));
    list.AddRectFilled(corner, corner + size * ImVec2(fraction, 1), done ? colors::kGood : colors::kAccent, scaled(2));
    ImGui::Dummy(size);
    ImGui::SameLine(0, scaled(10));
    ImGui::AlignTextToFramePadding();
    ui::text(progress_text(session), session.status.failed ? colors::kError : colors::kLabel);
}

void warning_count(Session& session) {
    const auto count = std::ranges::count(session.origin.diagnostics, Severity::Warning, &Diagnostic::severity);
    if (count == 0) return;
    ImGui::SameLine(0, scaled(16));
    ui::text(fmt::format("{} {}", icons::kWarning, count), colors::kAccent);
    ui::tooltip("Warnings from the importer. Click for the report.");
    if (ImGui::IsItemClicked()) session.show_report = true;
}

void rates(Session& session) {
    const RenderStatus& status = session.status;
    if (status.render_seconds <= 0) return;
    const double rays = double(status.counts.closest_rays + status.counts.shadow_rays) / status.render_seconds;
    ImGui::SameLine(max(ImGui::GetItemRectMax().x + scaled(16), scaled(360)));
    ui::text(fmt::format("{} rays/s  ·  {} samples/s", ui::si_text(rays),
                         ui::si_text(double(status.paths) / status.render_seconds)),
             colors::kLabel);
    ui::tooltip("Click for all the timing");
    Preferences& preferences = session.preferences;
    if (ImGui::IsItemClicked())
        preferences.show_timing = !std::exchange(preferences.show_panels, true) || !preferences.show_timing;
}

std::string device_text(const RenderStatus& status) {
    const std::string path = status.transfer.interop ? "CUDA-OpenGL interop" : "upload: " + status.transfer.reason;
    return fmt::format("{} {}, {}  ·  {}", icons::kChip, status.device_id, status.device_description, path);
}

}  // namespace

void status_bar(Session& session, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(6), scaled(3)});
    ui::begin_fixed("status", area);
    ImGui::PopStyleVar();
    ImGui::GetBackgroundDrawList()->AddRectFilled(area.Min, area.Max, colors::kBar);
    progress(session);
    rates(session);
    warning_count(session);
    if (!session.status.device_id.empty()) {
        const Size size = session.picture_size();
        const ImRect rest{ImGui::GetItemRectMax().x + scaled(24), area.Min.y, area.Max.x - scaled(10), area.Max.y};
        ui::draw_text(rest, fmt::format("{} × {}    {}", size.width, size.height, device_text(session.status)),
                      colors::kDim, 1);
    }
    ImGui::End();
}

}  // namespace glint::viewer
