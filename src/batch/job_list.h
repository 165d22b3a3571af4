// From job files, models and folders of models to jobs.
#pragma once

#include "base/diagnostics.h"
#include "batch/job.h"

namespace glint {

/// What the command line says of every job.
struct JobDefaults {
    RenderOptions options;
    std::vector<std::filesystem::path> outputs;  ///< With {name}, {type} and {folder} for the scene's.
    double timeout_seconds = 0;
};

bool is_job_file(const std::filesystem::path& input, const JobDefaults& defaults);

/// Each input is a JSON Lines file of jobs, a model or a folder of models. Throws an InputError that names the file
/// and line.
std::vector<Job> read_jobs(const std::vector<std::filesystem::path>& inputs, const JobDefaults& defaults,
                           Diagnostics& diagnostics);

}  // namespace glint
