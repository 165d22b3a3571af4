#include "batch/batch.h"

#include <fmt/core.h>

#include <csignal>

#include "base/error.h"
#include "batch/journal.h"
#include "batch/worker.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "render/devices.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExamples = R"(Examples:
  glint batch models/*.glb -o 'thumbnails/{name}.png' --size 256x256 --spp 32 --timeout 60
  glint batch jobs.jsonl

A line of a job file has a scene, an output and any render options:
  {"scene": "chair.obj", "output": "chair.exr", "spp": 256, "aov": ["depth", "normal"]})";

struct BatchArguments {
    std::vector<fs::path> inputs;
    JobDefaults defaults;
    fs::path results;
    bool force = false, mpi = false;
};

bool interrupted() { return interrupt_status() != 0; }

/// Beside the job file, or in the folder that holds all the images.
fs::path results_file(const BatchArguments& arguments) {
    if (!arguments.results.empty()) return arguments.results;
    fs::path first = arguments.inputs.front();
    if (is_job_file(first, arguments.defaults)) return first.replace_extension(".results.jsonl");
    const std::string& pattern = arguments.defaults.output;
    return fs::path(pattern.substr(0, pattern.find('{'))).parent_path() / "glint-results.jsonl";
}

/// What would fail every job fails the batch at once.
void check_machine(const RenderOptions& options, Diagnostics& diagnostics) {
    check_device(options, diagnostics);
    if (options.denoise && !denoiser_problem().empty()) throw DeviceError(denoiser_problem());
}

/// Tells of each job as it ends: a line of JSON on standard output and in the journal, and words on standard error.
class Reporter {
public:
    Reporter(Journal& journal, size_t total) : journal_(journal), total_(total) {}

    void add(const Job& job, const JobResult& result) {
        const std::string line = result_line(job, result);
        if (result.status != JobStatus::Skipped) journal_.append(line);
        print_result(line);
        for (const std::string& warning : result.warnings)
            print_line(fmt::format("warning: {}: {}", job.output, warning));
        if (!result.error.empty()) print_line(fmt::format("error: {}: {}", job.output, result.error));
        done_ += size_t(result.status == JobStatus::Ok);
        skipped_ += size_t(result.status == JobStatus::Skipped);
        failed_ += size_t(!result.error.empty());
        if (result.status != JobStatus::Skipped) {
            bar_.update(double(done_ + failed_) / double(total_ - skipped_), watch_.seconds(), summary());
        }
    }

    std::string summary() const {
        return fmt::format("{} of {} jobs rendered, {} skipped as finished, {} failed", done_, total_, skipped_,
                           failed_);
    }
    bool any_failed() const { return failed_ > 0; }

private:
    Journal& journal_;
    size_t total_, done_ = 0, skipped_ = 0, failed_ = 0;
    ProgressBar bar_;
    Stopwatch watch_;
};

int lead_batch(const BatchArguments& arguments, Cluster* cluster) {
    const Stopwatch watch;
    std::vector<Job> jobs = read_jobs(arguments.inputs, arguments.defaults);
    Journal journal(results_file(arguments));
    Reporter reporter(journal, jobs.size());
    std::erase_if(jobs, [&](const Job& job) {
        const std::optional<JobResult> earlier = arguments.force ? std::nullopt : journal.finished(job);
        if (earlier) reporter.add(job, *earlier);
        return earlier.has_value();
    });
    defer_signals();
    const bool complete = run_batch(
        jobs, {[&](const Job& job, const JobResult& result) { reporter.add(job, result); }, interrupted}, cluster);
    print_line(fmt::format("{}{} in {}; the results are in {}", complete ? "" : "interrupted: ", reporter.summary(),
                           duration_text(watch.seconds()), results_file(arguments).string()));
    if (!complete) return interrupted() ? interrupt_status() : 128 + SIGTERM;
    return reporter.any_failed() ? kExitDifference : kExitSuccess;
}

int batch(const BatchArguments& arguments) {
    const auto cluster = arguments.mpi ? std::make_unique<Cluster>() : nullptr;
    Diagnostics diagnostics;
    check_machine(arguments.defaults.options, diagnostics);
    if (cluster && cluster->rank() != 0) {
        defer_signals();
        help_with_batch(*cluster, interrupted);
        return kExitSuccess;
    }
    print_diagnostics(diagnostics);
    return lead_batch(arguments, cluster.get());
}

}  // namespace

Command batch_command() {
    const auto arguments = std::make_shared<BatchArguments>();
    JobDefaults& defaults = arguments->defaults;
    Command command{.name = "batch", .summary = "Render many jobs in one warm process", .footer = kExamples};
    const SetValue add_input = [&inputs = arguments->inputs](const std::string& file) { inputs.emplace_back(file); };
    command.positional("JOBS", "A JSON Lines file of jobs, or models", add_input).repeated = true;
    command.option("-o,--output", "PATTERN", "Each model's image; {name} and {folder} stand for the model's",
                   store(defaults.output));
    command.option("--timeout", "SECONDS", "Give up on a job after this long",
                   [&defaults](const std::string& text) { defaults.timeout_seconds = parse_positive_number(text); });
    command.option("--results", "FILE", "Keeps a line for each job, by which a rerun skips what is finished",
                   store(arguments->results));
    command.flag("--force", "Render finished jobs again", arguments->force);
    command.flag("--mpi", "Share the jobs among the ranks that mpirun started", arguments->mpi);
    command.render_options(defaults.options, OptionGroup::Sampling, OptionGroup::Sequences);
    command.run = [arguments] { return batch(*arguments); };
    return command;
}

Command batch_worker_command() {
    const auto serve = []() -> int {
        defer_signals();
        serve_jobs(interrupted);
    };
    return {.name = kWorkerCommand, .run = serve};
}

}  // namespace glint
