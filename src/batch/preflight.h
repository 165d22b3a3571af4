// What a batch does before it renders: it refuses clashes between its files, and finds the jobs that are finished.
#pragma once

#include "batch/cluster.h"
#include "batch/journal.h"

namespace glint {

class Preflight {
public:
    /// Adds the files that are known without opening a scene to a plan that has the command's own. Throws a FileClash.
    /// The jobs must outlive this.
    Preflight(std::span<const Job> jobs, FilePlan plan);

    /// Imports, in a worker, each scene whose files matter, and throws a FileClash as above. Without a journal no job
    /// counts as finished. Returns false if it was interrupted.
    bool survey(const Journal* journal, const std::function<bool()>& interrupted, Cluster* cluster = nullptr);

    /// The result of a job that need not be rendered: it is finished, or its scene hangs or crashes the importer.
    const std::optional<JobResult>& result(size_t job) const { return states_[job].result; }

private:
    struct State {
        bool has_labels = false;
        bool replaces_files = false;
        std::optional<JobResult> result;

        bool is_finished() const { return result && !result->inputs_in_doubt; }
    };

    /// Groups of jobs, for each of which one survey will do.
    std::vector<std::vector<size_t>> choose_surveys() const;
    void take_survey(std::span<const size_t> group, const JobResult& found);
    void add_outputs(size_t job, const RenderTask& task, std::span<const ShotLabel> labels);
    void add_inputs(size_t job, const JobResult& found);

    std::span<const Job> jobs_;
    FilePlan plan_;
    std::vector<State> states_;
};

}  // namespace glint
