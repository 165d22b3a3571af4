// Which of a suite's tests a run takes.
#pragma once

#include "regression/suite.h"

namespace glint {

struct TestSelection {
    std::vector<std::string> filters, names;  ///< A test needs to fit one of either. With none, all do.
    uint32_t shard = 0, shards = 1;           ///< From 0.
};

/// Throws an InputError if a filter or name selects nothing, so that a slip of the finger cannot turn tests off.
/// Tests that share a reference fall to one shard.
std::vector<SuiteTest> select_tests(const Suite& suite, const TestSelection& selection);

/// Whether the name contains the pattern or, if that has a *, ? or [, matches it whole as in a shell.
bool matches_filter(const std::string& name, const std::string& pattern);

}  // namespace glint
