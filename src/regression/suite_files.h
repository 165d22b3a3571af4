// The files that a run of a suite reads and writes.
#pragma once

#include "base/file_plan.h"
#include "regression/suite_run.h"

namespace glint {

/// Adds what the `selected` tests may write, and what any test of the suite reads, to a plan that has the reports.
/// `replaces` tells whether one of those is there now. Throws a FileClash.
void plan_suite(FilePlan& plan, bool replaces, const Suite& suite, std::span<const SuiteTest> selected,
                const RunSettings& settings);

/// What a run before this one has kept of these tests.
void remove_earlier_failures(std::span<const SuiteTest> tests, const std::filesystem::path& folder);

/// The images among the references, and the facts beside them, that no test of the suite names.
std::vector<std::string> unused_references(const Suite& suite);

}  // namespace glint
