#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "viewer/actions/writing.h"
#include "viewer/panels/panels.h"

#include <imgui_stdlib.h>

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

struct Entry {
    bool is_file;
    std::string sort_key, name;

    auto operator<=>(const Entry&) const = default;
};

struct Browser {
    fs::path folder;
    std::vector<Entry> entries;
    std::string name, complaint;
    fs::path may_replace;  ///< The user has been told that this exists.
    bool focus_name = true;
};

bool has_extension(const FileRequest& request, const std::string& name) {
    return std::ranges::any_of(request.extensions,
                               [&](const std::string& ending) { return lowercase(name).ends_with(ending); });
}

fs::path home_folder() {
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "/";
}

void go_to(Browser& browser, const FileRequest& request, const fs::path& folder) {
    std::error_code error;
    browser.folder = fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder, error), error);
    browser.entries.clear();
    for (fs::directory_iterator it(browser.folder, error), end; it != end; it.increment(error)) {
        std::error_code dangling;
        const std::string name = it->path().filename().string();
        const bool is_file = !it->is_directory(dangling);
        if (name.starts_with('.') || (is_file && !has_extension(request, name))) continue;
        browser.entries.push_back({is_file, fold_name(name), name});
    }
    std::ranges::sort(browser.entries);
    browser.complaint = error ? error.message() : "";
    browser.focus_name = true;
}

/// The file that the name field means, if it is ready to be used. A folder's name opens that folder.
std::optional<fs::path> accept(Browser& browser, const FileRequest& request) {
    browser.focus_name = true;
    if (browser.name.empty()) return {};
    fs::path path =
        browser.name.starts_with("~/") ? home_folder() / browser.name.substr(2) : browser.folder / browser.name;
    std::error_code error;
    if (fs::is_directory(path, error)) {
        go_to(browser, request, path);
        browser.name = request.saving ? request.start.filename().string() : "";
        return {};
    }
    if (!request.saving) return path;
    if (!has_extension(request, path.string())) path += request.extensions.front();
    if (request.is_in_use(path)) {
        browser.complaint = "The scene uses " + path.filename().string() + ". Choose another name.";
        return {};
    }
    if (!fs::exists(path, error) || std::exchange(browser.may_replace, path) == path) return path;
    browser.complaint = path.filename().string() + " exists. Save again to replace it.";
    return {};
}

void folder_row(Browser& browser, const FileRequest& request) {
    if (ui::icon_button(icons::kUp, "The folder above")) go_to(browser, request, browser.folder.parent_path());
    ImGui::SameLine(0, 0);
    if (ui::icon_button(icons::kHome, "Home")) go_to(browser, request, home_folder());
    ImGui::SameLine();
    std::string typed = browser.folder.string();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputText("##folder", &typed, ImGuiInputTextFlags_EnterReturnsTrue)) go_to(browser, request, typed);
}

/// Returns whether an entry was double-clicked.
bool entry_list(Browser& browser) {
    bool opened = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colors::kField);
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, false,
                      ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGuiListClipper clipper;
    for (clipper.Begin(int(browser.entries.size())); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = browser.entries[i];
            ImGui::PushID(i);
            if (ImGui::Selectable("", entry.name == browser.name, ImGuiSelectableFlags_AllowDoubleClick)) {
                browser.name = entry.name;
                opened = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            }
            ImGui::SameLine(0, 0);
            ui::text(entry.is_file ? icons::kFile : icons::kFolder, entry.is_file ? colors::kDim : colors::kAccent);
            ImGui::SameLine();
            ui::text(entry.name);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return opened;
}

void take_system_answer(Session& session, const DialogResult& result) {
    if (!std::exchange(session.system_dialog, nullptr) || result.kind == DialogResult::Kind::Failed) return;
    const FileRequest request = *std::exchange(session.file_request, std::nullopt);
    if (result.kind == DialogResult::Kind::Cancelled) return;
    request.saving&& request.is_in_use(result.file) ? say_in_use(session, result.file) : request.chosen(result.file);
}

/// Returns whether the desktop's own dialog has the request. Ours takes over if there is none, or if it fails.
bool leave_to_system(Session& session) {
    FileRequest& request = *session.file_request;
    if (!std::exchange(request.offered_to_system, true)) {
        session.system_dialog = SystemDialog::open(
            {request.title, request.extensions, request.start, request.saving}, [&session](const DialogResult& result) {
                session.inbox.post([&session, result] { take_system_answer(session, result); });
            });
    }
    if (!session.system_dialog) return false;
    constexpr const char* kTitle = "Choose a file";
    if (!ImGui::IsPopupOpen(kTitle)) ImGui::OpenPopup(kTitle);
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal(kTitle, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return true;
    ui::text("The file dialog is open in a window of its own.");
    if (ImGui::Button("Cancel (Esc)") || ui::pressed(ImGuiKey_Escape))
        take_system_answer(session, {DialogResult::Kind::Cancelled});
    ImGui::EndPopup();
    return true;
}

}  // namespace

void file_dialog(Session& session) {
    static Browser browser;
    if (!session.file_request || leave_to_system(session)) return;
    const FileRequest request = *session.file_request;
    if (!ImGui::IsPopupOpen(request.title.c_str())) {
        browser = {.name = request.saving ? request.start.filename().string() : ""};
        go_to(browser, request, request.saving ? request.start.parent_path() : request.start);
        ImGui::OpenPopup(request.title.c_str());
    }
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(window * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({scaled(640), scaled(440)}, window * 0.95F));
    if (!ImGui::BeginPopupModal(request.title.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return;

    folder_row(browser, request);
    bool accepted = entry_list(browser);
    const ImVec2 button_size{scaled(80), 0};
    ImGui::SetNextItemWidth(-2 * (button_size.x + ImGui::GetStyle().ItemSpacing.x));
    if (std::exchange(browser.focus_name, false)) ImGui::SetKeyboardFocusHere();
    accepted |= ImGui::InputTextWithHint("##name", "A name or a whole path", &browser.name,
                                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    accepted |= ImGui::Button(request.saving ? "Save" : "Open", button_size);
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", button_size) || ui::pressed(ImGuiKey_Escape);
    ImGui::AlignTextToFramePadding();
    browser.complaint.empty() ? ui::text(fmt::format("{}", fmt::join(request.extensions, "  ")), colors::kDim)
                              : ui::text(browser.complaint, colors::kAccent);

    const std::optional<fs::path> file = accepted ? accept(browser, request) : std::nullopt;
    if (file || cancelled) {
        ImGui::CloseCurrentPopup();
        session.file_request.reset();
    }
    ImGui::EndPopup();
    if (file) request.chosen(*file);
}

}  // namespace glint::viewer
