#pragma once

#include "task/task.h"

namespace glint {

struct JobResult;

/// A RenderTask in a form that is small and can be sent to another process. Its paths are absolute.
struct Job {
    std::string id;  ///< The user's name for it; may be empty.
    std::string scene;
    std::vector<std::string> outputs;
    std::vector<std::string> options;  ///< See `to_arguments`.
    double timeout_seconds = 0;        ///< 0 for none.
    std::string place;                 ///< Where it was asked for, such as "jobs.jsonl:3".
    bool survey_only = false;          ///< To learn its files and labels, and render nothing.

    /// Paths within the working folder are relative, as messages should show them.
    RenderTask task() const;
    /// The `glint render` that does the same from the working folder.
    std::string command() const;
    /// The start of every `fingerprint`. Which device renders the job does not count.
    std::string options_fingerprint() const;
    /// Differs if the job's options do, or its input files' sizes or times.
    std::string fingerprint(const std::vector<std::string>& inputs) const;
    /// Reads them only if they were touched after its first image was written.
    bool has_same_inputs(const JobResult& earlier, const std::vector<std::string>& inputs) const;

    static void fields(auto& self, auto& visit) {
        visit(self.id, self.scene, self.outputs, self.options, self.timeout_seconds, self.survey_only);
    }
};

/// The same for any spelling of the same files, and so fit for `Job::fingerprint`.
std::vector<std::string> real_files(const std::vector<std::string>& files);

/// Changes the value of each option that is a path.
void change_paths(RenderOptions& options,
                  const std::function<std::filesystem::path(const std::filesystem::path&)>& change);

enum class JobStatus { Ok, Skipped, Failed, TimedOut, Crashed, Interrupted, NotStarted };

std::string_view name_of(JobStatus status);

struct JobResult {
    JobStatus status = JobStatus::Ok;
    std::string error;
    std::vector<std::string> warnings, notes;
    std::vector<std::string> inputs, sought;      ///< As in SceneFiles.
    std::vector<std::string> outputs, checksums;  ///< For each shot, one for each of the job's outputs.
    std::vector<ShotLabel> labels;                ///< From a survey, if only the scene can tell them.
    /// The scene may read other files than `inputs` next time, though none of those has changed.
    bool inputs_in_doubt = false;
    std::string fingerprint, device;
    std::string contents;  ///< The inputs' `files_checksum`.
    uint32_t spp = 0;
    uint64_t rays = 0, triangles = 0;
    uint64_t memory_bytes = 0;  ///< The worker's, once the job is done.
    double seconds = 0;
    int rank = 0;
    bool ends_worker = false;

    static void fields(auto& self, auto& visit) {
        visit(self.status, self.error, self.warnings, self.notes, self.inputs, self.sought, self.outputs);
        visit(self.checksums, self.labels, self.inputs_in_doubt, self.fingerprint, self.contents, self.device);
        visit(self.spp, self.rays, self.triangles, self.memory_bytes, self.seconds, self.rank, self.ends_worker);
    }
};

}  // namespace glint
