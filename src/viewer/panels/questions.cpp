// The dialogs that stand between the user and the loss of an edit.
#include <utility>

#include "viewer/actions/files.h"
#include "viewer/actions/recover.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

bool begin_question(const char* title, std::string_view question) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return false;
    ImGui::PushTextWrapPos(scaled(440));
    ui::text(question);
    ImGui::PopTextWrapPos();
    ImGui::Spacing();
    return true;
}

/// A button that closes the dialog.
bool answer(const char* caption, std::optional<ImGuiKey> key = {}) {
    const bool chosen = ImGui::Button(caption) || (key && ui::pressed(*key));
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::SameLine();
    return chosen;
}

void unsaved_edits(Session& session) {
    if (!begin_question("Unsaved edits", "Save your edits to this scene first?")) return;
    const bool save = answer("Save (Enter)", ImGuiKey_Enter);
    const bool discard = answer("Discard (Delete)", ImGuiKey_Delete);
    const bool cancel = answer("Cancel (Esc)", ImGuiKey_Escape);
    ImGui::EndPopup();
    if (!save && !discard && !cancel) return;
    const Task proceed = std::exchange(session.after_discarding, nullptr);
    if (save) save_document(session, false, proceed);
    if (discard) proceed();
}

void save_conflict(Session& session) {
    const std::string question = session.origin.file.filename().string() +
                                 " has been changed outside this window. Saving over it would lose that change.";
    if (!begin_question("Changed on disk", question)) return;
    std::optional<Resolution> chosen;
    if (answer("Save as… (Enter)", ImGuiKey_Enter)) chosen = Resolution::SaveAs;
    if (answer("Reload")) chosen = Resolution::Reload;
    ui::tooltip("Undo brings your edits back");
    if (answer("Overwrite")) chosen = Resolution::Overwrite;
    if (answer("Cancel (Esc)", ImGuiKey_Escape)) chosen = Resolution::Cancel;
    ImGui::EndPopup();
    if (chosen) resolve_conflict(session, *chosen);
}

void recovery(Session& session) {
    if (!begin_question("Recover edits",
                        "An earlier run ended with unsaved edits to " + session.autosave.offered_name + "."))
        return;
    std::optional<Recovery> chosen;
    if (answer("Recover (Enter)", ImGuiKey_Enter)) chosen = Recovery::Recover;
    if (answer("Discard")) chosen = Recovery::Discard;
    if (answer("Not now (Esc)", ImGuiKey_Escape)) chosen = Recovery::Later;
    ImGui::EndPopup();
    if (chosen) answer_recovery(session, *chosen);
}

}  // namespace

void questions(Session& session) {
    // They come from other threads at any time, and two modal dialogs would keep closing each other.
    if (session.file_request) return;
    if (session.save_conflict) return save_conflict(session);
    if (session.after_discarding) return unsaved_edits(session);
    if (session.autosave.offered) recovery(session);
}

}  // namespace glint::viewer
