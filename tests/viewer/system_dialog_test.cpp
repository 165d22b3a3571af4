// Scripts stand in for zenity and kdialog, with the same options and exit statuses.
#include "viewer/window/system_dialog.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <map>
#include <sstream>

#include "base/descriptor.h"
#include "base/files.h"
#include "support/files.h"
#include "viewer/gl_context.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using Kind = DialogResult::Kind;
using testing::Contains;
using testing::ElementsAre;

size_t open_descriptors() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

class SystemDialogs : public testing::Test {
protected:
    void SetUp() override {
        set("PATH", folder_.path());
        set("XDG_CURRENT_DESKTOP", "GNOME");
        set("GLINT_FILE_DIALOG", "");
        set("HERE", folder_.path());
    }

    void TearDown() override {
        for (const auto& [name, value] : before_)
            value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }

    void set(const char* name, const std::string& value) {
        const char* old = std::getenv(name);
        before_.emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
        setenv(name, value.c_str(), 1);
    }

    void install(const std::string& name, const std::string& script) const {
        const std::string head = "#!/bin/sh\nPATH=/usr/bin:/bin\nprintf '%s\\0' \"$@\" > \"$HERE/arguments\"\n";
        fs::permissions(folder_.write(name, head + script + "\n"), fs::perms::owner_all);
    }

    static DialogResult ask(const DialogRequest& request = {}) {
        std::promise<DialogResult> answer;
        const auto dialog = SystemDialog::open(request, [&](const DialogResult& result) { answer.set_value(result); });
        EXPECT_NE(dialog, nullptr);
        return dialog ? answer.get_future().get() : DialogResult{};
    }

    std::vector<std::string> arguments() const {
        std::istringstream all(read_file(folder_ / "arguments"));
        std::vector<std::string> list;
        for (std::string argument; std::getline(all, argument, '\0');) list.push_back(argument);
        return list;
    }

    test::TemporaryFolder folder_;
    std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(SystemDialogs, ThereIsNoneWithoutAProgramOrWhenTheBuiltInIsAskedFor) {
    folder_.write("kdialog", "not executable");
    EXPECT_EQ(SystemDialog::open({}, {}), nullptr);
    install("zenity", "echo /a");
    set("GLINT_FILE_DIALOG", "builtin");
    EXPECT_EQ(SystemDialog::open({}, {}), nullptr);
}

TEST_F(SystemDialogs, EachDesktopGetsItsOwnProgramOrElseTheOther) {
    install("kdialog", "echo /kdialog");
    EXPECT_EQ(ask().file, "/kdialog");
    install("zenity", "echo /zenity");
    EXPECT_EQ(ask().file, "/zenity");
    set("XDG_CURRENT_DESKTOP", "ubuntu:KDE");
    EXPECT_EQ(ask().file, "/kdialog");
}

TEST_F(SystemDialogs, TitlesAndNamesStayText) {
    install("zenity", "printf '/a b/ two\\nlines\\n\\n'");
    const DialogResult result = ask({"--save \"$HOME\"; it's", {".glb", ".mp4"}, folder_.path(), false});
    EXPECT_EQ(result.kind, Kind::Chosen);
    EXPECT_EQ(result.file, "/a b/ two\nlines\n");
    EXPECT_THAT(
        arguments(),
        ElementsAre("--file-selection", "--title=--save \"$HOME\"; it's", "--filename=" + folder_.path().string() + "/",
                    "--file-filter=*.glb *.mp4 | *.[gG][lL][bB] *.[mM][pP]4", "--file-filter=All files | *"));
}

TEST_F(SystemDialogs, KdialogIsGivenAnAbsolutePlace) {
    install("kdialog", "echo /a.PNG");
    EXPECT_EQ(ask({"Save", {".png", ".exr"}, "-a.png", true}).file, "/a.PNG");
    EXPECT_THAT(arguments(), ElementsAre("--title=Save", "--getsavefilename", fs::absolute("-a.png").string(),
                                         "Supported files (*.png *.exr)\nAll files (*)"));
}

TEST_F(SystemDialogs, AnAddedExtensionReplacesNoFileUnasked) {
    install("zenity", R"(case "$3" in *.png) exit "$ZENITY_CANCEL";; esac; echo "$HERE/picture")");
    const DialogRequest request{"Save", {".png", ".exr"}, folder_.path(), true};
    EXPECT_EQ(ask(request).file, folder_ / "picture.png");
    EXPECT_THAT(arguments(), testing::IsSupersetOf({"--save", "--confirm-overwrite"}));

    const fs::path taken = folder_.write("picture.png", "");
    EXPECT_EQ(ask(request).kind, Kind::Cancelled);
    EXPECT_THAT(arguments(), Contains("--filename=" + taken.string()));
}

TEST_F(SystemDialogs, FailingIsNotCancelling) {
    set("ZENITY_CANCEL", "0");
    const auto outcome = [&](const std::string& program, const std::string& script) {
        install(program, script);
        return ask().kind;
    };
    EXPECT_EQ(outcome("kdialog", "exit 1"), Kind::Cancelled);
    EXPECT_EQ(outcome("kdialog", "kill -HUP $$; kill -KILL $$"), Kind::Failed);
    EXPECT_EQ(outcome("zenity", "exit $ZENITY_CANCEL"), Kind::Cancelled);
    EXPECT_EQ(outcome("zenity", "exit $ZENITY_ESC"), Kind::Cancelled);
    EXPECT_EQ(outcome("zenity", "echo cannot open display >&2; exit 1"), Kind::Failed);
    EXPECT_EQ(outcome("zenity", "echo '(null)'"), Kind::Failed);
    folder_.write("zenity", "#!/no/such/interpreter\n");
    EXPECT_EQ(ask().kind, Kind::Failed);
}

TEST_F(SystemDialogs, DestructionClosesItAndLeavesNothingBehind) {
    install("zenity", R"(echo $$ > "$HERE/new"; mv "$HERE/new" "$HERE/pid"; exec sleep 600)");
    const Descriptor inheritable(fcntl(STDERR_FILENO, F_DUPFD, 100));
    const size_t descriptors = open_descriptors();
    std::atomic<bool> called = false;
    auto dialog = SystemDialog::open({}, [&](const DialogResult&) { called = true; });
    ASSERT_TRUE(eventually([&] { return fs::exists(folder_ / "pid"); }));
    const fs::path process = "/proc/" + std::to_string(std::stoi(read_file(folder_ / "pid")));
    EXPECT_TRUE(fs::exists(process / "fd/1"));
    EXPECT_FALSE(fs::exists(process / "fd" / std::to_string(inheritable.get())));

    dialog.reset();
    EXPECT_FALSE(called);
    EXPECT_FALSE(fs::exists(process)) << "not even as a zombie";
    EXPECT_EQ(open_descriptors(), descriptors);
}

}  // namespace
}  // namespace glint::viewer
