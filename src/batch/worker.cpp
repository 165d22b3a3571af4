#include "batch/worker.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>

#include "base/stopwatch.h"
#include "batch/job.h"
#include "batch/packet.h"
#include "batch/socket.h"
#include "render/devices.h"

namespace glint {
namespace {

struct LoadedJob {
    std::optional<Sequence> sequence;  ///< Absent if loading failed.
    JobResult result;
};

/// Records what `step` throws as the job's failure.
void attempt(JobResult& result, const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        result.status = JobStatus::Failed;
        result.error = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
        result.ends_worker = dynamic_cast<const StickyDeviceError*>(&error) != nullptr;
    }
}

void make_folders(const RenderTask& task) {
    for (const auto& file : {std::optional(task.output), task.options.checkpoint, task.options.stats}) {
        std::error_code told_later;
        if (file) create_directories(file->parent_path(), told_later);
    }
}

LoadedJob load(const Job& job, ImportCache& cache) {
    LoadedJob loaded;
    JobResult& result = loaded.result;
    Diagnostics diagnostics;
    attempt(result, [&] {
        const RenderTask task = job.task();
        make_folders(task);
        const Sequence& sequence = loaded.sequence.emplace(task, diagnostics, cache);
        for (const auto& file : sequence.input_files()) result.inputs.push_back(absolute(file));
        result.fingerprint = job.fingerprint(result.inputs);
        result.seconds = sequence.load_seconds();
    });
    for (const Diagnostic& entry : diagnostics.entries()) {
        if (entry.severity == Severity::Warning)
            result.warnings.push_back(to_string(entry).substr(std::strlen("warning: ")));
    }
    return loaded;
}

uint64_t resident_bytes() {
    uint64_t total = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

class Worker {
public:
    explicit Worker(const std::function<bool()>& interrupted) : interrupted_(interrupted) {}

    JobResult run(LoadedJob loaded) {
        JobResult& result = loaded.result;
        if (!loaded.sequence) return result;
        attempt(result, [&] {
            for (size_t i = 0; i < loaded.sequence->size() && result.status == JobStatus::Ok; ++i) {
                if (interrupted_()) {
                    result.status = i == 0 ? JobStatus::NotStarted : JobStatus::Interrupted;
                } else {
                    render_shot(loaded.sequence->shot(i), i == 0 ? loaded.sequence->load_seconds() : 0, result);
                }
            }
        });
        // A failure may have left the device or the compiled scene half updated.
        if (result.status == JobStatus::Failed && !result.ends_worker) renderer_.reset();
        return result;
    }

private:
    void render_shot(const Shot& shot, double load_seconds, JobResult& job) {
        const Stopwatch watch;
        const auto warn = [&](const std::string& text) { job.warnings.push_back(text); };
        RenderResult result =
            renderer_for(shot.options).render(shot.scene, shot.options, {.interrupted = interrupted_, .warn = warn});
        RenderStats& stats = result.stats;
        stats.seconds.load = load_seconds;
        stats.seconds.total = load_seconds + watch.seconds();
        write_shot(shot, result);
        if (stats.interrupted) job.status = JobStatus::Interrupted;
        job.outputs.push_back(shot.output);
        job.device = stats.device;
        job.spp = stats.spp;
        job.rays += stats.rays();
        job.triangles = stats.triangles;
        job.seconds += watch.seconds();
    }

    Renderer& renderer_for(const RenderOptions& options) {
        const auto wanted =
            to_arguments({.device = options.device, .threads = options.threads, .accel = options.accel});
        if (!renderer_ || wanted != device_options_) {
            renderer_.reset();
            Diagnostics said_by_the_batch;
            renderer_.emplace(open_device(options, said_by_the_batch));
            device_options_ = wanted;
        }
        return *renderer_;
    }

    const std::function<bool()>& interrupted_;
    std::optional<Renderer> renderer_;
    std::vector<std::string> device_options_;
};

}  // namespace

void serve_jobs(const std::function<bool()>& interrupted) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const Socket socket(kWorkerSocket);
    ImportCache cache;
    const auto receive_and_load = [&]() -> std::optional<LoadedJob> {
        std::optional<std::string> message = socket.receive();
        return message ? std::optional(load(PacketReader(std::move(*message)).next<Job>(), cache)) : std::nullopt;
    };
    Worker worker(interrupted);
    auto next = std::async(std::launch::async, receive_and_load);
    while (std::optional<LoadedJob> loaded = next.get()) {
        next = std::async(std::launch::async, receive_and_load);
        JobResult result = worker.run(std::move(*loaded));
        malloc_trim(0);  // One huge scene should not weigh on the rest of the night.
        result.memory_bytes = resident_bytes();
        result.ends_worker |= interrupted();
        socket.send(pack(result));
        if (result.ends_worker) break;
    }
    _exit(0);  // Waits neither for a scene that is still loading nor for a device that has failed.
}

}  // namespace glint
