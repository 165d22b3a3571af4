#include "batch/preflight.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/short_paths.h"
#include "batch/batch.h"
#include "task/scene_files.h"

namespace glint {

Preflight::Preflight(std::span<const Job> jobs, FilePlan plan)
    : jobs_(jobs), plan_(std::move(plan)), states_(jobs.size()) {
    for (size_t i = 0; i < jobs.size(); ++i) {
        const RenderTask task = jobs[i].task();
        if (const auto labels = labels_without_scene(task.options)) add_outputs(i, task, *labels);
        plan_inputs(plan_, task.scene, named_files(task.scene, task.options));
    }
}

bool Preflight::survey(const Journal* journal, const std::function<bool()>& interrupted, Cluster* cluster) {
    for (size_t i = 0; journal != nullptr && i < jobs_.size(); ++i) states_[i].result = journal->finished(jobs_[i]);
    if (std::ranges::all_of(states_, &State::is_finished)) return true;
    for (size_t i = 0; i < jobs_.size(); ++i) {
        if (states_[i].is_finished()) add_inputs(i, *states_[i].result);
    }
    const std::vector<std::vector<size_t>> groups = choose_surveys();
    std::vector<Job> surveys;
    surveys.reserve(groups.size());
    for (const std::vector<size_t>& group : groups) surveys.emplace_back(jobs_[group.front()]).survey_only = true;
    // A clash is thrown afterwards, so that no rank is left with a job.
    std::vector<JobResult> found(surveys.size());
    const auto keep = [&](const Job& job, const JobResult& result) { found[&job - surveys.data()] = result; };
    if (!run_batch(surveys, {keep, interrupted}, cluster)) return false;
    for (size_t i = 0; i < groups.size(); ++i) take_survey(groups[i], found[i]);
    return true;
}

std::vector<std::vector<size_t>> Preflight::choose_surveys() const {
    // A file that is not there yet is no scene's input, so a first run seldom needs any survey.
    const bool may_replace = std::ranges::any_of(states_, [](const State& state) {
        return !state.is_finished() && (state.replaces_files || !state.has_labels);
    });
    std::vector<std::vector<size_t>> groups;
    std::unordered_map<std::string, size_t> group_of_key;
    for (size_t i = 0; i < jobs_.size(); ++i) {
        const State& state = states_[i];
        if (!state.has_labels) {
            groups.push_back({i});
            continue;
        }
        if (state.is_finished()) continue;
        const RenderTask task = jobs_[i].task();
        if (!may_replace && !state.result && !may_seek_outputs(plan_, task.scene, task.options)) continue;
        const std::string key = fmt::format("{} {}", jobs_[i].timeout_seconds, survey_key(task.scene, task.options));
        const auto [entry, is_new] = group_of_key.try_emplace(key, groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(i);
    }
    return groups;
}

void Preflight::take_survey(std::span<const size_t> group, const JobResult& found) {
    const size_t first = group.front();
    add_inputs(first, found);
    if (!states_[first].has_labels) add_outputs(first, jobs_[first].task(), found.labels);
    const std::vector<std::string> inputs = real_files(found.inputs);
    for (const size_t job : group) {
        if (states_[job].is_finished()) continue;
        std::optional<JobResult>& result = states_[job].result;
        if (found.status == JobStatus::TimedOut || found.status == JobStatus::Crashed) {
            result = found;
        } else if (result && !jobs_[job].has_same_inputs(*result, inputs)) {
            result.reset();
        }
    }
}

void Preflight::add_outputs(size_t job, const RenderTask& task, std::span<const ShotLabel> labels) {
    try {
        states_[job].replaces_files = plan_outputs(plan_, task, labels, " of " + jobs_[job].place);
        states_[job].has_labels = true;
    } catch (const FileClash& clash) {
        throw FileClash(
            fmt::format("{}; {{name}}, {{type}} and {{folder}} in a path stand for the scene's", clash.what()));
    }
}

void Preflight::add_inputs(size_t job, const JobResult& found) {
    SceneFiles files;
    for (const std::string& file : found.inputs) files.read.push_back(short_path(file));
    for (const std::string& file : found.sought) files.sought.push_back(short_path(file));
    plan_inputs(plan_, short_path(jobs_[job].scene), files);
}

}  // namespace glint
