// The desktop's own file dialog, by way of zenity or kdialog.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace glint::viewer {

struct DialogRequest {
    std::string title;
    std::vector<std::string> extensions;  ///< Such as ".png". A name that is saved with none of them gets the first.
    std::filesystem::path start;          ///< A folder, or a file to suggest.
    bool saving = false;
};

struct DialogResult {
    enum class Kind { Chosen, Cancelled, Failed } kind = Kind::Failed;
    std::filesystem::path file;
};

class SystemDialog {
public:
    /// Null if the desktop has none, or GLINT_FILE_DIALOG is "builtin". `done` is called once, on another thread, and
    /// must not destroy the dialog there.
    static std::unique_ptr<SystemDialog> open(const DialogRequest& request, std::function<void(DialogResult)> done);

    /// Closes the dialog, and does not call `done`.
    ~SystemDialog() = default;

private:
    SystemDialog() = default;

    std::jthread thread_;
};

}  // namespace glint::viewer
