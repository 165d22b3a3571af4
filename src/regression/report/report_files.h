// The reports of one run. At no time does one of them tell of an earlier run.
#pragma once

#include "base/file_plan.h"
#include "regression/results.h"

namespace glint {

struct ReportFiles {
    std::optional<std::filesystem::path> junit, html, markdown;

    /// Returns whether one of them is there now.
    bool plan(FilePlan& plan) const;
    /// Checks that they can be written, and has each say that the run did not finish.
    void begin(const std::string& name) const;
    void write(const SuiteResult& results) const;
    /// For a run that failed before it knew its inputs. Replaces only files that are plainly such reports.
    void withdraw(const std::string& name, const std::string& reason) const;
};

/// Stands for tests that were not run.
TestResult unfinished(std::string reason);

}  // namespace glint
