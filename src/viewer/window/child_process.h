// Runs another program, with no shell.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace glint::viewer {

struct ChildCommand {
    std::filesystem::path program;
    std::vector<std::string> arguments;
    std::vector<std::string> variables;  ///< As "NAME=value", over those of this process.
};

struct ChildResult {
    std::optional<int> status;  ///< Nothing if it could not start, or a signal ended it.
    std::string output;         ///< The first 64 KiB. What it says on standard error is dropped.
};

/// Waits for the program to end. A request to stop kills it.
ChildResult run_child(const ChildCommand& command, const std::stop_token& stop);

}  // namespace glint::viewer
