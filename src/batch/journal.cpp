#include "batch/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/json_text.h"
#include "settings/option_values.h"

namespace glint {
namespace {

constexpr int kVersion = 1;

std::vector<std::string> texts(const JsonValue& array) {
    std::vector<std::string> result;
    for (const JsonValue& item : array.items()) result.push_back(item.text());
    return result;
}

/// What a full disk or a power cut leaves: the start of a line, or zeros.
bool is_torn(std::string_view line) {
    constexpr std::string_view kStart = R"({"version": 1, "status": )";
    return line.starts_with(kStart.substr(0, line.size())) || line.find('\0') != std::string_view::npos;
}

}  // namespace

std::string result_line(const Job& job, const JobResult& result) {
    JsonText json;
    json.add("version", kVersion).add("status", name_of(result.status));
    if (!job.id.empty()) json.add("id", job.id);
    json.add("scene", job.scene).add("output", job.output);
    if (!result.error.empty()) json.add("error", result.error);
    json.add("outputs", result.outputs);
    if (result.status == JobStatus::Skipped) return json.on_one_line();
    json.add("warnings", result.warnings).add("seconds", result.seconds).add("spp", result.spp);
    json.add("rays", result.rays).add("triangles", result.triangles).add("device", result.device);
    json.add("rank", result.rank).add("memory_bytes", result.memory_bytes).add("command", job.command());
    return json.add("inputs", result.inputs).add("fingerprint", result.fingerprint).on_one_line();
}

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code ignored;
    create_directories(path_.parent_path(), ignored);
    if (exists(path_, ignored)) read_earlier_lines();
    file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file_ < 0)
        throw InputError(fmt::format("{}: cannot write: {}; see --results", path_.string(), std::strerror(errno)));
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file_);
        throw InputError(path_.string() + ": another batch is writing its results here; see --results");
    }
}

Journal::~Journal() { close(file_); }

void Journal::read_earlier_lines() {
    const std::string text = read_file(path_);
    ends_mid_line_ = !text.empty() && text.back() != '\n';
    for (const std::string_view line : split_value(text, '\n')) {
        try {
            read_line(line);
        } catch (const InputError& error) {
            if (is_torn(line)) continue;
            throw InputError(fmt::format(
                "{}: this is not a file of results that this glint reads, and is left as it is ({}); see --results",
                path_.string(), error.what()));
        }
    }
}

void Journal::read_line(std::string_view line) {
    const JsonValue json = parse_json(line, "a line");
    json.version(kVersion);
    const bool ok = json.at("status").text() == name_of(JobStatus::Ok);
    const std::string& output = json.at("output").text();
    finished_.erase(output);
    if (!ok) return;
    finished_[output] = {.status = JobStatus::Skipped,
                         .inputs = texts(json.at("inputs")),
                         .outputs = texts(json.at("outputs")),
                         .fingerprint = json.at("fingerprint").text()};
}

std::optional<JobResult> Journal::finished(const Job& job) const {
    const auto found = finished_.find(job.output);
    if (found == finished_.end()) return std::nullopt;
    const JobResult& earlier = found->second;
    const bool outputs_are_there = std::ranges::all_of(earlier.outputs, [](const std::string& file) {
        std::error_code missing;
        return std::filesystem::file_size(file, missing) > 0 && !missing;
    });
    return outputs_are_there && job.fingerprint(earlier.inputs) == earlier.fingerprint ? std::optional(earlier)
                                                                                       : std::nullopt;
}

void Journal::append(const std::string& line) {
    const std::string bytes = (ends_mid_line_ ? "\n" : "") + line + "\n";
    ends_mid_line_ = false;
    for (size_t done = 0; done < bytes.size();) {
        const ssize_t written = write(file_, &bytes[done], bytes.size() - done);
        if (written < 0) throw InputError(fmt::format("{}: cannot write: {}", path_.string(), std::strerror(errno)));
        done += written;
    }
}

}  // namespace glint
