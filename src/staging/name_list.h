#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace glint {

/// The first few names with their indices, for a message.
template <class T>
std::string list_names(const std::vector<T>& entries) {
    constexpr size_t kShown = 12;
    std::string names;
    for (size_t i = 0; i < std::min(entries.size(), kShown); ++i) {
        names += fmt::format("{}{} '{}'", i == 0 ? "" : ", ", i, entries[i].name);
    }
    if (entries.size() > kShown) names += fmt::format(" and {} more", entries.size() - kShown);
    return entries.empty() ? "none" : names;
}

}  // namespace glint
