#include "batch/job.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/destination.h"
#include "base/short_paths.h"
#include "resume/identity.h"
#include "settings/option_values.h"
#include "task/progress_record.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

std::pair<time_t, long> status_time(const std::string& file, timespec stat::* which) {
    struct stat status{};
    stat(file.c_str(), &status);
    return {(status.*which).tv_sec, (status.*which).tv_nsec};
}

}  // namespace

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
    for (auto& [name, value] : shown.defines) {
        // A Mitsuba scene looks for files from its own folder.
        if (value.starts_with('/'))
            value = real_path(value).lexically_relative(real_path(fs::path(scene).parent_path()));
    }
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
    std::string stamp, unreadable;
    for (const std::string& input : inputs) {
        std::error_code missing;
        stamp += fmt::format("{} {} {}\n", input, fs::file_size(input, missing),
                             fs::last_write_time(input, missing).time_since_epoch().count());
        // Making it readable changes neither size nor time.
        if (access(input.c_str(), R_OK) != 0) unreadable += input;
    }
    return fmt::format("{}{:08x}", options_fingerprint(), checksum(stamp + unreadable));
}

bool Job::has_same_inputs(const JobResult& earlier, const std::vector<std::string>& inputs) const {
    if (fingerprint(inputs) != earlier.fingerprint) return false;
    if (earlier.contents.empty() || earlier.outputs.empty()) return true;
    // Files out of one archive may share size and time. Swapping those shows only in the time of their last renaming.
    const auto rendered = status_time(earlier.outputs.front(), &stat::st_mtim);
    const auto is_untouched = [&](const std::string& input) { return status_time(input, &stat::st_ctim) < rendered; };
    return std::ranges::all_of(inputs, is_untouched) || files_checksum(inputs) == earlier.contents;
}

std::vector<std::string> real_files(const std::vector<std::string>& files) {
    std::vector<std::string> real(files.size());
    std::ranges::transform(files, real.begin(), [](const std::string& file) { return real_path(file).native(); });
    return real;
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
