#include "batch/job.h"

#include <fmt/core.h>

#include "base/destination.h"
#include "base/short_paths.h"
#include "resume/identity.h"
#include "settings/option_values.h"
#include "staging/import_cache.h"

namespace glint {

namespace fs = std::filesystem;

RenderTask Job::task() const {
    RenderTask task{short_path(scene), {}, from_arguments(options)};
    for (const std::string& output : outputs) task.outputs.push_back(short_path(output));
    change_paths(task.options, short_path);
    return task;
}

std::string Job::command() const {
    std::vector<std::string> words{"glint", "render", relative_path(scene)};
    for (const std::string& output : outputs) words.insert(words.end(), {"-o", relative_path(output)});
    RenderOptions shown = from_arguments(options);
    change_paths(shown, relative_path);
    for (std::string& argument : to_arguments(shown)) words.push_back(std::move(argument));
    return shell_line(words);
}

std::string Job::options_fingerprint() const {
    RenderOptions picture = from_arguments(options);
    picture.device.reset();
    picture.threads.reset();
    picture.accel.reset();
    // Results are looked up by the first output.
    const std::string further_outputs = shell_line(std::span(outputs).subspan(1));
    return fmt::format("{:08x}", checksum(scene + shell_line(to_arguments(picture)) + further_outputs));
}

std::string Job::fingerprint(const std::vector<std::string>& inputs) const {
    std::string stamp = file_stamp({inputs.begin(), inputs.end()});
    for (const std::string& input : inputs) {
        if (access(input.c_str(), R_OK) != 0) stamp += input;  // Making it readable changes neither size nor time.
    }
    return fmt::format("{}{:08x}", options_fingerprint(), checksum(stamp));
}

std::vector<std::string> real_files(const std::vector<std::string>& files) {
    std::set<std::string> sorted;
    for (const std::string& file : files) sorted.insert(real_path(file));
    return {sorted.begin(), sorted.end()};
}

void change_paths(RenderOptions& options, const std::function<fs::path(const fs::path&)>& change) {
    for (const OptionSpec& spec : option_table()) {
        if (spec.type.kind != OptionKind::Path) continue;
        const std::vector<std::string> paths = spec.get(options);
        spec.unset(options);
        for (const std::string& path : paths) spec.set(options, change(path).native());
    }
}

std::string_view name_of(JobStatus status) {
    return std::array{"ok", "skipped", "failed", "timeout", "crashed", "interrupted", "not-started"}[size_t(status)];
}

}  // namespace glint
