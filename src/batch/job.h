#pragma once

#include "task/sequence.h"

namespace glint {

/// A RenderTask in a form that is small and can be sent to another process. Its paths are absolute.
struct Job {
    std::string id;  ///< The user's name for it; may be empty.
    std::string scene, output;
    std::vector<std::string> options;  ///< See `to_arguments`.
    double timeout_seconds = 0;        ///< 0 for none.

    RenderTask task() const { return {scene, output, from_arguments(options)}; }
    /// The `glint render` that does the same.
    std::string command() const;
    /// Differs if the job's options or its input files do. Which device renders it does not count.
    std::string fingerprint(const std::vector<std::string>& inputs) const;

    static void fields(auto& self, auto& visit) {
        visit(self.id, self.scene, self.output, self.options, self.timeout_seconds);
    }
};

enum class JobStatus { Ok, Skipped, Failed, TimedOut, Crashed, Interrupted, NotStarted };

std::string_view name_of(JobStatus status);

struct JobResult {
    JobStatus status = JobStatus::Ok;
    std::string error;
    std::vector<std::string> warnings, inputs, outputs;
    std::string fingerprint, device;
    uint32_t spp = 0;
    uint64_t rays = 0, triangles = 0;
    uint64_t memory_bytes = 0;  ///< The worker's, once the job is done.
    double seconds = 0;
    int rank = 0;
    bool ends_worker = false;

    static void fields(auto& self, auto& visit) {
        visit(self.status, self.error, self.warnings, self.inputs, self.outputs, self.fingerprint, self.device);
        visit(self.spp, self.rays, self.triangles, self.memory_bytes, self.seconds, self.rank, self.ends_worker);
    }
};

/// What the command line says of every job.
struct JobDefaults {
    RenderOptions options;
    std::string output;  ///< With {name} and {folder} for the scene's.
    double timeout_seconds = 0;
};

bool is_job_file(const std::filesystem::path& input, const JobDefaults& defaults);

/// Each input is a JSON Lines file of jobs, or a model. Throws an InputError that names the file and line, also if two
/// jobs would write the same file.
std::vector<Job> read_jobs(const std::vector<std::filesystem::path>& inputs, const JobDefaults& defaults);

}  // namespace glint
