// What floats over the picture: progress, offers, messages and the importer's report.
#include <fmt/core.h>

#include "viewer/actions/files.h"
#include "viewer/clock.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

constexpr ImGuiWindowFlags kFloating = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;
constexpr size_t kLongestMessage = 1200;

/// `height` runs from 0, the top of the area, to 1.
void begin_floating(const char* name, const ImRect& area, float height) {
    ImGui::SetNextWindowPos({area.GetCenter().x, mix(area.Min.y + scaled(14), area.Max.y - scaled(14), height)},
                            ImGuiCond_Always, {0.5F, height});
    ImGui::Begin(name, nullptr, kFloating);
}

float text_width(const ImRect& area) { return max(min(scaled(560), area.GetWidth() - scaled(80)), scaled(160)); }

void loading_card(Session& session, const ImRect& area) {
    const bool late = now() - session.waiting_since > 0.5;
    const bool preparing = session.has_scene && !session.picture_is_current() && !session.status.failed && late;
    if (!session.loading && !preparing) return;
    begin_floating("loading", area, 0.5F);
    if (const std::shared_ptr<Loading> job = session.loading) {
        ui::bold(job->name.empty() ? "Opening the built-in scene" : "Opening " + job->name);
        ImGui::ProgressBar(job->fraction, {scaled(300), scaled(5)}, "");
        if (ImGui::Button("Cancel")) cancel_loading(session);
        ImGui::SameLine();
        ui::text(job->step, colors::kDim);
    } else {
        ui::text("Preparing the scene…");
    }
    ImGui::End();
}

void changed_on_disk(Session& session) {
    ImGui::AlignTextToFramePadding();
    ui::text("The scene has changed on disk.");
    ImGui::SameLine();
    if (ImGui::Button("Reload")) reload_scene(session);
    ui::tooltip("Undo brings your edits back");
    ImGui::SameLine();
    if (ImGui::Button("Ignore")) session.origin.changed_on_disk = false;
}

/// No key allows a folder: the user is to read which one it is.
void folder_offer(Session& session, const ImRect& area) {
    constexpr size_t kMostShown = 3;
    const FolderOffer offer = session.folder_offer;
    ImGui::PushTextWrapPos(text_width(area));
    ui::bold("A model names files outside its folder");
    ui::text("What it reads can show in the picture.", colors::kLabel);
    for (const std::filesystem::path& file : std::span(offer.files).first(std::min(offer.files.size(), kMostShown))) {
        ImGui::PushID(file.c_str());
        ImGui::Separator();
        ui::text(file.parent_path().string(), colors::kAccent);
        ui::text("for " + file.filename().string(), colors::kLabel);
        if (ImGui::Button("Allow this folder")) offer.allow(file.parent_path());
        ImGui::PopID();
    }
    ImGui::PopTextWrapPos();
    ImGui::SameLine();
    if (ImGui::Button("Not now")) session.folder_offer = {};
    if (offer.files.size() > kMostShown)
        ui::text(fmt::format("and {} more", offer.files.size() - kMostShown), colors::kDim);
}

void offers(Session& session, const ImRect& area) {
    const bool has_refusal = !session.folder_offer.files.empty() && !session.loading;
    if (!session.origin.changed_on_disk && !has_refusal) return;
    begin_floating("offers", area, 0);
    if (session.origin.changed_on_disk) changed_on_disk(session);
    if (has_refusal) folder_offer(session, area);
    ImGui::End();
}

void message_list(Session& session, const ImRect& area) {
    if (session.messages.empty()) return;
    begin_floating("messages", area, 1);
    for (Message& message : session.messages) {
        const auto kind = size_t(message.kind);
        ImGui::PushID(&message);
        ImGui::AlignTextToFramePadding();
        ui::text(std::array{icons::kCheck, icons::kWarning, icons::kError}[kind],
                 std::array{colors::kGood, colors::kAccent, colors::kError}[kind]);
        ImGui::SameLine();
        ImGui::PushTextWrapPos(text_width(area));
        ui::text(std::string_view(message.text).substr(0, kLongestMessage));
        ImGui::PopTextWrapPos();
        if (message.kind != Message::Kind::Done) {
            ImGui::SameLine();
            if (ui::icon_button(icons::kCopy, "Copy")) ImGui::SetClipboardText(message.text.c_str());
            ImGui::SameLine(0, 0);
            if (ui::icon_button(icons::kClose, "Dismiss (Esc)")) message.expires = 0;
        }
        ImGui::PopID();
    }
    ImGui::End();
}

void import_report(Session& session, const ImRect& area) {
    if (!session.show_report) return;
    ImGui::SetNextWindowPos(area.GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({scaled(560), scaled(300)}, ImGuiCond_Appearing);
    ImGui::Begin("Import report", &session.show_report, ImGuiWindowFlags_NoCollapse);
    if (session.origin.diagnostics.empty()) ui::hint("Nothing was guessed or left out.");
    for (const Diagnostic& diagnostic : session.origin.diagnostics) {
        const bool warns = diagnostic.severity == Severity::Warning;
        ui::text(warns ? icons::kWarning : icons::kInfo, warns ? colors::kAccent : colors::kDim);
        ImGui::SameLine();
        ui::hint(to_string(diagnostic), colors::kText);
    }
    ImGui::End();
}

}  // namespace

void compiling_card(const CompileProgress& progress, const ImRect& area) {
    begin_floating("compiling", area, 0.5F);
    ui::bold("The driver is " + progress.what);
    ImGui::ProgressBar(float(progress.fraction), {scaled(300), scaled(5)}, "");
    ui::text("This happens once, and can take a few minutes.", colors::kDim);
    ImGui::End();
}

void notices(Session& session, const ImRect& viewport_area) {
    if (session.compiling) {
        compiling_card(*session.compiling, viewport_area);
    } else {
        loading_card(session, viewport_area);
    }
    offers(session, viewport_area);
    message_list(session, viewport_area);
    import_report(session, viewport_area);
}

}  // namespace glint::viewer
