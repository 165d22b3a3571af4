#include "base/files.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/diagnostics.h"
#include "base/error.h"
#include "base/file_lock.h"
#include "base/replacement.h"
#include "base/short_paths.h"
#include "support/files.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;

auto refused_with(const char* text) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(text)); }
auto entries(const TemporaryFolder& folder) { return std::distance(fs::directory_iterator(folder.path()), {}); }

TEST(Files, ReplacingKeepsTheModeAndFollowsLinks) {
    const TemporaryFolder folder;
    const fs::path file = folder.write("image", "old");
    fs::permissions(file, fs::perms(0640));
    fs::create_symlink("image", folder / "link");
    check_writable(folder / "link");
    replace_file(folder / "link", "new");
    EXPECT_EQ(read_file(file), "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms(0640));
    EXPECT_EQ(entries(folder), 2);
}

TEST(Files, AWriteThatFailsHalfwayLeavesTheOldFileAndNothingElse) {
    const TemporaryFolder folder;
    const fs::path file = folder.write("image", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tiny{8, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    std::string message;
    try {
        replace_file(file, "more than eight bytes");
    } catch (const InputError& error) {
        message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(message, testing::HasSubstr("image: cannot write"));
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(entries(folder), 1);
}

TEST(Files, WhatIsNoRegularFileOrTooLargeIsRefusedByName) {
    const TemporaryFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_THAT([&] { read_file(folder / "pipe"); }, refused_with("pipe: cannot read"));
    EXPECT_THAT([&] { read_file(folder.path()); }, refused_with("directory"));
    EXPECT_THAT([&] { read_file(folder.write("large", "12345"), 4); }, refused_with("over the limit"));
    EXPECT_THAT([&] { check_writable(folder / "absent/out.exr"); }, refused_with("out.exr"));
}

TEST(Files, ReplacingKeepsTheGroup) {
    const TemporaryFolder folder;
    const fs::path file = folder.write("image", "old");
    std::vector<gid_t> groups(getgroups(0, nullptr));
    ASSERT_GE(getgroups(int(groups.size()), groups.data()), 0);
    if (geteuid() == 0) groups.push_back(1);
    std::erase(groups, getegid());
    if (groups.empty() || chown(file.c_str(), uid_t(-1), groups[0]) != 0) GTEST_SKIP() << "the user has one group";
    replace_file(file, "new");
    struct stat status{};
    ASSERT_EQ(stat(file.c_str(), &status), 0);
    EXPECT_EQ(status.st_gid, groups[0]);
}

TEST(Files, AKillLeavesNoTemporaryFileOrTheNextWriteRemovesIt) {
    const TemporaryFolder folder;
    const fs::path file = folder.write("image", "old");
    const auto killed_while_writing = [&](Replacement::Naming naming) {
        const pid_t child = fork();
        if (child == 0) {
            const Replacement unfinished(file, file, naming);
            raise(SIGKILL);
        }
        waitpid(child, nullptr, 0);
    };
    killed_while_writing(Replacement::Naming::Late);
    const bool has_nameless_files = bool(Descriptor(open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600)));
    EXPECT_EQ(entries(folder), has_nameless_files ? 1 : 2);
    killed_while_writing(Replacement::Naming::AtOnce);
    EXPECT_EQ(entries(folder), 2);
    replace_file(file, "new");
    EXPECT_EQ(entries(folder), 1);
}

TEST(Files, PipesAndOpenDescriptorsAreAddedTo) {
    const TemporaryFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    check_writable(folder / "pipe");
    const Descriptor reader(open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK));
    replace_file(folder / "pipe", "ab");
    std::array<char, 4> received{};
    EXPECT_EQ(read(reader.get(), received.data(), received.size()), 2);

    const Descriptor log(open(folder.write("log", "earlier ").c_str(), O_WRONLY | O_APPEND));
    fs::create_symlink("/dev/fd/" + std::to_string(log.get()), folder / "link");
    check_writable(folder / "link");
    replace_file(folder / "link", "later");
    EXPECT_EQ(read_file(folder / "log"), "earlier later");
    EXPECT_THAT([&] { check_writable("/dev/fd/" + std::to_string(reader.get())); }, refused_with("cannot write"));
}

TEST(FileLock, HasOneHolderThoughTheFileIsReplacedAndLeavesNothing) {
    for (const auto method : {FileLock::Method::Best, FileLock::Method::LockFile}) {
        const TemporaryFolder folder;
        fs::create_symlink("state", folder / "link");
        {
            const auto held = FileLock::try_lock(folder / "state", method);
            EXPECT_TRUE(held);
            replace_file(folder / "state", "new");
            EXPECT_FALSE(FileLock::try_lock(folder / "link", method));
            EXPECT_TRUE(FileLock::try_lock(folder / "other", method));
        }
        EXPECT_TRUE(FileLock::try_lock(folder / "state", method));
        EXPECT_EQ(entries(folder), 2);
    }
}

TEST(ShortPaths, AreRelativeToTheWorkingFolder) {
    const fs::path here = fs::current_path(), beside = here.parent_path() / "beside/b.obj";
    EXPECT_EQ(short_path(here / "./a/b.obj"), "a/b.obj");
    EXPECT_EQ(short_path(here / "-"), "./-");
    EXPECT_EQ(relative_path(beside), "../beside/b.obj");
    EXPECT_EQ(relative_path("/dev/null"), "/dev/null");
    EXPECT_EQ(with_relative_paths((here / "a.obj").string() + ":3: no \"" + beside.string() + '"', {{beside}}),
              "a.obj:3: no \"../beside/b.obj\"");
}

TEST(Diagnostics, CountRepeatsAtTheFirstPlace) {
    Diagnostics diagnostics;
    diagnostics.note("", "a guess");
    EXPECT_FALSE(diagnostics.has_warnings());
    diagnostics.warn("a.obj:1", "left out");
    diagnostics.warn("a.obj:9", "left out", 2);
    ASSERT_EQ(diagnostics.entries().size(), 2U);
    EXPECT_EQ(to_string(diagnostics.entries()[1]), "warning: a.obj:1: left out (3 times)");
    EXPECT_TRUE(diagnostics.has_warnings());
}

}  // namespace
}  // namespace glint::test
