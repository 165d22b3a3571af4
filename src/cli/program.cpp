#include <malloc.h>
#include <sys/resource.h>

#include <cstdio>
#include <new>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "glint/program.h"

namespace glint {
namespace {

int fail(const std::string& message, int status) {
    print_line("error: " + message);
    return status;
}

/// glibc reserves 64 MiB of address space for each thread's heap, which `ulimit -v` would take from the picture.
void spare_address_space() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
}

}  // namespace

std::vector<Command> all_commands() {
    return {render_command(), batch_command(),      batch_worker_command(), view_command(),
            merge_command(),  info_command(),       devices_command(),      diff_command(),
            test_command(),   completion_command(), manual_command()};
}

}  // namespace glint

int glint_run_program(int argc, char** argv) {
    using namespace glint;
    spare_address_space();
    exit_on_signals();
    try {
        const int status = run_command_line(all_commands(), argc, argv);
        if (std::fflush(stdout) != 0) throw InputError("cannot write to standard output");
        return status;
    } catch (const InputError& error) {
        return fail(error.what(), kExitBadInput);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", kExitFailure);
    } catch (const std::exception& error) {
        return fail(error.what(), kExitFailure);
    }
}
