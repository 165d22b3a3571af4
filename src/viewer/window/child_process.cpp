#include "viewer/window/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/descriptor.h"

namespace glint::viewer {
namespace {

constexpr size_t kMostOutputBytes = 1 << 16;

std::vector<char*> environment_with(std::vector<std::string>& variables) {
    std::vector<char*> list;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view inherited = *entry;
        const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
        if (std::ranges::none_of(variables, [&](const std::string& own) { return own.starts_with(name); }))
            list.push_back(*entry);
    }
    for (std::string& variable : variables) list.push_back(variable.data());
    list.push_back(nullptr);
    return list;
}

std::optional<pid_t> spawn(ChildCommand command, const Descriptor& output) {
    std::string program = command.program;
    std::vector<char*> arguments{program.data()};
    for (std::string& argument : command.arguments) arguments.push_back(argument.data());
    arguments.push_back(nullptr);
    const std::vector<char*> environment = environment_with(command.variables);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);  // Drivers leave theirs inheritable.
    pid_t child = 0;
    const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    return error == 0 ? std::optional(child) : std::nullopt;
}

std::optional<int> wait_for(pid_t child, const std::stop_token& stop) {
    siginfo_t ended{};
    {
        // It is reaped only afterwards, so its number cannot have gone to another process when the signal is sent.
        const std::stop_callback killer(stop, [child] { kill(child, SIGKILL); });
        while (waitid(P_PID, id_t(child), &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
        }
    }
    waitpid(child, nullptr, WNOHANG);
    return ended.si_code == CLD_EXITED ? std::optional(ended.si_status) : std::nullopt;
}

}  // namespace

ChildResult run_child(const ChildCommand& command, const std::stop_token& stop) {
    // Not a pipe, which a service that the program starts could hold open for ever.
    const Descriptor output(memfd_create("output", MFD_CLOEXEC));
    const std::optional<pid_t> child = output ? spawn(command, output) : std::nullopt;
    if (!child) return {};
    ChildResult result{wait_for(*child, stop), std::string(kMostOutputBytes, '\0')};
    result.output.resize(std::max<ssize_t>(pread(output.get(), result.output.data(), kMostOutputBytes, 0), 0));
    return result;
}

}  // namespace glint::viewer
