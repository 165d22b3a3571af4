#include "program.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/files.h"
#include "base/stopwatch.h"
#include "settings/option_values.h"

namespace glint::test {
namespace {

std::string word(const std::filesystem::path& path) { return shell_word(path.string()); }

}  // namespace

Process::Process(const std::filesystem::path& folder, const std::string& command) {
    // A kill may come before the shell has made these.
    for (const char* stream : {"out", "err"}) streams_.write(stream, "");
    std::string shell = "sh", flag = "-c";
    std::string script = fmt::format("cd {} && exec {} </dev/null >{} 2>{}", word(folder), command,
                                     word(streams_ / "out"), word(streams_ / "err"));
    char* const arguments[] = {shell.data(), flag.data(), script.data(), nullptr};
    if (posix_spawn(&id_, "/bin/sh", nullptr, nullptr, arguments, environ) != 0)
        throw std::runtime_error("cannot start sh");
}

Process::~Process() {
    if (id_ == 0) return;
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
    if (id_ != 0) kill(id_, number);
}

Outcome Process::wait() {
    int status = 0;
    wait_until([&] { return waitpid(id_, &status, WNOHANG) == id_; });
    id_ = 0;
    return {WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), read_file(streams_ / "out"),
            read_file(streams_ / "err")};
}

void wait_until(const std::function<bool()>& condition) {
    for (const Stopwatch watch; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        if (watch.seconds() > 100) throw std::runtime_error("waited in vain");
    }
}

ProgramTest::ProgramTest() {
    std::filesystem::copy(source_dir() / "assets/cornell-box/cornell-box.obj", folder_ / "box.obj");
    std::filesystem::copy(source_dir() / "assets/cornell-box/cornell-box.mtl", folder_.path());
}

std::string ProgramTest::glint(const std::string& arguments) { return word(binary_dir() / "glint") + " " + arguments; }

std::string ProgramTest::emulated(const std::string& environment, const std::string& arguments) {
    return fmt::format("env {} {} {}", environment, word(binary_dir() / "tests/glint-emulated"), arguments);
}

std::string ProgramTest::mpirun([[maybe_unused]] int ranks) {
#ifdef GLINT_MPIRUN
    // Open MPI leaks in plug-ins that it has unloaded, which no suppression can name.
    return fmt::format(
        "{} {} --oversubscribe --bind-to none --mca btl_tcp_if_include lo --mca pml ob1 "
        "--mca btl self,tcp -x ASAN_OPTIONS=detect_leaks=0 -np {} ",
        word(GLINT_MPIRUN), geteuid() == 0 ? "--allow-run-as-root" : "", ranks);
#else
    return "";
#endif
}

std::string ProgramTest::contents(const std::string& name) const { return read_file(folder_ / name); }

}  // namespace glint::test
