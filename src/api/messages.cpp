#include "api/messages.h"

#include <algorithm>
#include <cstdio>
#include <thread>

#include "glint/render.h"
#include "settings/option_spec.h"

namespace glint::api {
namespace {

/// Never destroyed, since a thread may outlive `main`.
Handlers& handlers() {
    static auto* const current = new Handlers;
    return *current;
}

void erase_places(std::string& message) {
    const std::string_view name = kInMemory;
    for (size_t at = 0; (at = message.find(name, at)) != std::string::npos;)
        message.erase(at, message.find_first_not_of(":0123456789", at + name.size()) + 1 - at);
}

void rename_flags(std::string& message) {
    for (size_t at = 0; (at = message.find("--", at)) != std::string::npos; at += 2) {
        if (at > 0 && message[at - 1] != ' ' && message[at - 1] != '(') continue;
        const size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-", at + 2);
        std::string name = message.substr(at + 2, std::min(end, message.size()) - at - 2);
        if (find_option(name) == nullptr) continue;
        std::ranges::replace(name, '-', '_');
        message.replace(at, name.size() + 2, name);
    }
}

}  // namespace

void set_handlers(Handlers given) { handlers() = std::move(given); }

std::string in_callers_terms(std::string message) {
    erase_places(message);
    rename_flags(message);
    return message;
}

void tell(const Diagnostic& diagnostic) {
    const bool is_warning = diagnostic.severity == Severity::Warning;
    const std::string line = in_callers_terms(to_string(diagnostic));
    if (handlers().message) return handlers().message(is_warning, line.substr(line.find(' ') + 1));
    if (is_warning) std::fprintf(stderr, "glint: %s\n", line.c_str());
}

void tell(const Diagnostics& diagnostics) {
    for (const Diagnostic& entry : diagnostics.entries()) tell(entry);
}

void copy_diagnostics(const std::vector<Diagnostic>& entries, Diagnostics& to) {
    for (const auto& [severity, place, message, count] : entries)
        severity == Severity::Note ? to.note(place, message, count) : to.warn(place, message, count);
}

bool is_interrupted() { return handlers().interrupted && handlers().interrupted(); }

ImportOptions interruptible(ImportOptions options) {
    options.progress = [caller = std::this_thread::get_id()](std::string_view, float) {
        if (std::this_thread::get_id() == caller && is_interrupted()) throw Interrupted();
    };
    return options;
}

JsonValue parse(const Value& value) { return parse_json(value.json(), kInMemory); }

}  // namespace glint::api
