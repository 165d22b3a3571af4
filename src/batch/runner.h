#pragma once

#include <sys/types.h>

#include <deque>

#include "base/stopwatch.h"
#include "batch/job.h"
#include "batch/socket.h"

namespace glint {

/// Somewhere that jobs run. Every job that is submitted gets one result, in order.
class JobRunner {
public:
    virtual ~JobRunner() = default;
    virtual void submit(const Job& job) = 0;
    /// Never waits.
    virtual std::optional<JobResult> poll() = 0;
    /// The job in progress saves what it has; all others, later ones too, end as NotStarted.
    virtual void interrupt() = 0;
};

/// Runs jobs in a worker process, and starts a new one whenever that has died or had to be killed.
class LocalRunner final : public JobRunner {
public:
    LocalRunner() = default;
    ~LocalRunner() override;

    void submit(const Job& job) override;
    std::optional<JobResult> poll() override;
    void interrupt() override;

    /// Returns early if `poll` may have something.
    void wait(double seconds) const;

private:
    void feed_worker();
    void start_worker();
    /// Returns the wait status.
    int end_worker();
    std::optional<JobResult> after_death();
    JobResult finish_first(JobResult result);

    std::deque<Job> jobs_;
    size_t sent_ = 0;  ///< How many of them the worker has.
    pid_t worker_ = 0;
    std::optional<Socket> socket_;
    Stopwatch first_job_time_;
    bool first_job_alone_ = false;
    bool interrupted_ = false;
};

}  // namespace glint
