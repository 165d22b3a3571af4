// The process that renders a batch's jobs. It is apart from the one that hands them out, so that a crash, a hang or a
// GPU's error that only a new process survives costs one job.
#pragma once

#include <functional>

namespace glint {

/// The hidden command that starts it. Its argument is the descriptor of its socket; the others are the user's.
inline constexpr const char* kWorkerCommand = "batch-worker";

/// Answers each Job with a JobResult, in order, loading the next job's scene while it renders. Ends the process when
/// the socket closes, when interrupted, or after a sticky error.
[[noreturn]] void serve_jobs(int socket_descriptor, const std::function<bool()>& interrupted);

}  // namespace glint
