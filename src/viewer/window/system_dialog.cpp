#include "viewer/window/system_dialog.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "base/child_process.h"
#include "base/text.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using Kind = DialogResult::Kind;

/// zenity's own status for cancelling is 1, which is also GTK's when it finds no display.
constexpr int kZenityCancelled = 10;
constexpr int kKdialogCancelled = 1;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Only in absolute folders: the working folder may be that of a downloaded scene.
fs::path find_on_path(const char* name) {
    std::istringstream folders(variable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        fs::path file = fs::path(folder) / name;
        std::error_code error;
        if (file.is_absolute() && fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0) return file;
    }
    return {};
}

fs::path find_program() {
    const bool kde = variable("XDG_CURRENT_DESKTOP").find("KDE") != std::string::npos;
    const fs::path preferred = find_on_path(kde ? "kdialog" : "zenity");
    return preferred.empty() ? find_on_path(kde ? "zenity" : "kdialog") : preferred;
}

/// Absolute, so that it cannot be taken for an option. A slash at the end makes zenity go into a folder.
std::string starting_place(const fs::path& start) {
    std::error_code error;
    const fs::path path = start.empty() ? fs::current_path(error) : fs::absolute(start, error);
    return fs::is_directory(path, error) ? path / "" : path;
}

/// Such as "*.png *.jpg".
std::string patterns(const DialogRequest& request) {
    std::string list;
    for (const std::string& extension : request.extensions) list += (list.empty() ? "*" : " *") + extension;
    return list;
}

/// GTK's patterns heed the case; Qt's do not.
std::string in_either_case(std::string_view text) {
    std::string result;
    for (const unsigned char c : text) {
        const auto lower = char(std::tolower(c)), upper = char(std::toupper(c));
        result += lower == upper ? std::string{lower} : std::string{'[', lower, upper, ']'};
    }
    return result;
}

ChildCommand zenity_command(const fs::path& program, const DialogRequest& request) {
    const std::string cancelled = std::to_string(kZenityCancelled);
    ChildCommand command{
        program,
        {"--file-selection", "--title=" + request.title, "--filename=" + starting_place(request.start)},
        {"ZENITY_OK=0", "ZENITY_CANCEL=" + cancelled, "ZENITY_ESC=" + cancelled}};
    // zenity 4 always confirms, and ignores the option.
    if (request.saving) command.arguments.insert(command.arguments.end(), {"--save", "--confirm-overwrite"});
    if (const std::string list = patterns(request); !list.empty()) {
        command.arguments.push_back("--file-filter=" + list + " | " + in_either_case(list));
        command.arguments.emplace_back("--file-filter=All files | *");
    }
    return command;
}

ChildCommand kdialog_command(const fs::path& program, const DialogRequest& request) {
    ChildCommand command{program,
                         {"--title=" + request.title, request.saving ? "--getsavefilename" : "--getopenfilename",
                          starting_place(request.start)}};
    if (const std::string list = patterns(request); !list.empty())
        command.arguments.push_back("Supported files (" + list + ")\nAll files (*)");
    return command;
}

DialogResult ask_once(const fs::path& program, const DialogRequest& request, const std::stop_token& stop) {
    const bool zenity = program.filename() == "zenity";
    auto [status, output, problem] = run_child((zenity ? zenity_command : kdialog_command)(program, request), stop);
    if (status == (zenity ? kZenityCancelled : kKdialogCancelled)) return {Kind::Cancelled};
    if (status != 0 || !output.starts_with('/') || !output.ends_with('\n')) return {Kind::Failed};
    output.pop_back();
    return {Kind::Chosen, output};
}

bool has_extension(const DialogRequest& request, const fs::path& file) {
    const std::string name = lowercase(file.string());
    return request.extensions.empty() || std::ranges::any_of(request.extensions, [&](const auto& ending) {
               return name.ends_with(lowercase(ending));
           });
}

DialogResult ask(const fs::path& program, DialogRequest request, const std::stop_token& stop) {
    while (true) {
        DialogResult result = ask_once(program, request, stop);
        if (result.kind != Kind::Chosen || !request.saving || has_extension(request, result.file)) return result;
        result.file += request.extensions.front();
        std::error_code error;
        if (!fs::exists(result.file, error)) return result;
        // Nobody has agreed to replace the file of the longer name.
        request.start = result.file;
    }
}

}  // namespace

std::unique_ptr<SystemDialog> SystemDialog::open(const DialogRequest& request, std::function<void(DialogResult)> done) {
    fs::path program = variable("GLINT_FILE_DIALOG") == "builtin" ? fs::path() : find_program();
    if (program.empty()) return nullptr;
    std::unique_ptr<SystemDialog> dialog(new SystemDialog);
    dialog->thread_ =
        std::jthread([program = std::move(program), request, done = std::move(done)](const std::stop_token& stop) {
            DialogResult result = ask(program, request, stop);
            if (!stop.stop_requested()) done(std::move(result));
        });
    return dialog;
}

}  // namespace glint::viewer
