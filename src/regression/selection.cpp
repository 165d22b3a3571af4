#include "regression/selection.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "base/error.h"
#include "base/text.h"
#include "regression/folders.h"

namespace glint {

std::vector<SuiteTest> select_tests(const Suite& suite, const TestSelection& selection) {
    std::set<std::string> unused_filters(selection.filters.begin(), selection.filters.end());
    std::map<std::string, std::string> unused_names;  // By stem, which is the same for a name as it was printed.
    for (const std::string& name : selection.names) unused_names[file_stem(name)] = name;
    const bool takes_all = unused_filters.empty() && unused_names.empty();
    std::map<std::string, size_t> turn_of_owner;
    std::vector<SuiteTest> tests;
    for (const SuiteTest& test : suite.tests) {
        const auto matches = [&](const std::string& filter) { return matches_filter(test.name, filter); };
        std::erase_if(unused_filters, matches);
        const bool is_named = unused_names.erase(file_stem(test.name)) > 0;
        if (!takes_all && !is_named && std::ranges::none_of(selection.filters, matches)) continue;
        const std::string& owner = test.owns_reference() ? test.name : test.reference_owner;
        const size_t turn = turn_of_owner.try_emplace(owner, turn_of_owner.size()).first->second;
        if (turn % selection.shards == selection.shard) tests.push_back(test);
    }
    if (unused_filters.empty() && unused_names.empty()) return tests;
    throw InputError(fmt::format(
        "{}: no test {} {}; --list names them", suite.path.string(), unused_filters.empty() ? "is called" : "matches",
        quote(unused_filters.empty() ? unused_names.begin()->second : *unused_filters.begin())));
}

bool matches_filter(const std::string& name, const std::string& pattern) {
    if (name == pattern) return true;
    if (!has_wildcard(pattern)) return name.find(pattern) != std::string::npos;
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace glint
