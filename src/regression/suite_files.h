#pragma once

#include "regression/suite_run.h"

namespace glint {

/// Adds what the `selected` tests may write, and what any test of the suite reads, to a plan that has the reports.
/// `replaces` tells whether one of those is there now. Throws a FileClash.
void plan_suite(FilePlan& plan, bool replaces, const Suite& suite, std::span<const SuiteTest> selected,
                const RunSettings& settings);

}  // namespace glint
