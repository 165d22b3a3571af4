// What the library says to its caller, who has neither a command line nor a file with lines.
#pragma once

#include <string>

#include "base/diagnostics.h"
#include "base/error.h"
#include "base/json.h"
#include "glint/value.h"
#include "import/import.h"

namespace glint::api {

/// The name of text that is in no file. Messages leave it out, with its line.
inline constexpr const char* kInMemory = "<memory>";

/// Also with `max_bounces` for `--max-bounces`.
std::string in_callers_terms(std::string message);

/// Every entry point runs its work through this.
auto rewording_errors(const auto& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(in_callers_terms(error.what()));
    }
}

void tell(const Diagnostic& diagnostic);
void tell(const Diagnostics& diagnostics);
void copy_diagnostics(const std::vector<Diagnostic>& entries, Diagnostics& to);

bool is_interrupted();
/// With a `progress` that throws Interrupted.
ImportOptions interruptible(ImportOptions options);

JsonValue parse(const Value& value);

}  // namespace glint::api
