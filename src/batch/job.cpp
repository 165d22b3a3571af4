#include "batch/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "resume/identity.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;

fs::path whole_path(const fs::path& path) {
    fs::path result;
    for (const fs::path& part : fs::absolute(path)) {
        if (part != ".") result /= part;
    }
    return result;
}

/// In one sweep, so that a model named "{name}" stays that.
fs::path fill_in(const fs::path& pattern, const fs::path& scene) {
    const std::pair<std::string_view, fs::path> fields[] = {{"{name}", scene.stem()},
                                                            {"{folder}", scene.parent_path().filename()}};
    std::string text;
    for (std::string_view rest = pattern.native(); !rest.empty();) {
        const auto* field =
            std::ranges::find_if(fields, [&](const auto& entry) { return rest.starts_with(entry.first); });
        text += field == std::end(fields) ? rest.substr(0, 1) : field->second.native();
        rest.remove_prefix(field == std::end(fields) ? 1 : field->first.size());
    }
    return whole_path(text);
}

/// A member that is neither absent nor null.
const JsonValue* given(const JsonValue& object, std::string_view key) {
    const JsonValue* value = object.find(key);
    return value != nullptr && value->kind() != JsonValue::Kind::Null ? value : nullptr;
}

/// A job before its paths are filled in.
struct Entry {
    std::string id;
    fs::path scene;
    JobDefaults settings;
};

/// Reads the lines of one job file. The command line overrides its header, and a job's own line overrides both.
class JobFile {
public:
    JobFile(fs::path path, const JobDefaults& command_line) : path_(std::move(path)), defaults_(command_line) {}

    /// Empty for the header.
    std::optional<Entry> read(std::string_view line, size_t number) {
        try {
            return read_object(parse_json(line, path_.string()));
        } catch (const InputError&) {
            // Once more at its place in the file, so that the message has the line's number.
            return read_object(parse_json(std::string(number - 1, '\n').append(line), path_.string()));
        }
    }

private:
    std::optional<Entry> read_object(const JsonValue& object) {
        if (!object.is_object()) object.fail("each line must be one JSON object");
        if (given(object, "version") != nullptr) object.version(kVersion);
        std::optional<Entry> entry;
        if (at_start_ && object.find("scene") == nullptr) {
            read_header(object);
        } else {
            entry = read_job(object);
        }
        at_start_ = false;
        return entry;
    }

    void read_header(const JsonValue& object) {
        if (given(object, "version") == nullptr)
            object.fail(R"(a job needs a "scene", and a first line of defaults a "version")");
        JobDefaults header;
        read_settings(header, object, {"version", "output", "timeout"});
        override_options(header.options, defaults_.options);
        if (!defaults_.output.empty()) header.output = defaults_.output;
        if (defaults_.timeout_seconds > 0) header.timeout_seconds = defaults_.timeout_seconds;
        defaults_ = std::move(header);
    }

    Entry read_job(const JsonValue& object) const {
        Entry entry{.settings = defaults_};
        read_settings(entry.settings, object, {"version", "output", "timeout", "scene", "id"});
        entry.scene = read_path(object.at("scene"));
        if (const JsonValue* id = given(object, "id"))
            entry.id = id->is_number() ? fmt::format("{}", id->number()) : id->text();
        if (entry.settings.output.empty()) object.fail(R"(the job has no "output", and there is no -o)");
        return entry;
    }

    void read_settings(JobDefaults& settings, const JsonValue& object,
                       const std::vector<std::string_view>& other_keys) const {
        set_options(settings.options, object, path_.parent_path(), other_keys);
        if (const JsonValue* output = given(object, "output")) settings.output = read_path(*output);
        if (const JsonValue* timeout = given(object, "timeout")) settings.timeout_seconds = timeout->number(0);
    }

    fs::path read_path(const JsonValue& value) const {
        if (value.text().empty() || value.text().find('\0') != std::string::npos) value.expected("a file's name");
        return path_.parent_path() / value.text();
    }

    fs::path path_;
    JobDefaults defaults_;
    bool at_start_ = true;
};

class JobList {
public:
    void add(Entry entry, const std::string& place) {
        RenderOptions& options = entry.settings.options;
        const fs::path scene = whole_path(entry.scene), output = fill_in(entry.settings.output, scene);
        if (options.env) options.env = whole_path(*options.env);
        claim(output, place);
        for (std::optional<fs::path>* file : {&options.checkpoint, &options.stats}) {
            if (*file) claim(file->emplace(fill_in(**file, scene)), place);
        }
        try {
            check_options(options);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", place, error.what()));
        }
        jobs_.push_back({entry.id, scene, output, to_arguments(options), entry.settings.timeout_seconds});
    }

    void add_file(const fs::path& path, const JobDefaults& command_line) {
        const std::string text = decode_text(read_file(path, kMaxJsonBytes));
        const size_t earlier_jobs = jobs_.size();
        JobFile file(path, command_line);
        size_t number = 0;
        for (const std::string_view line : split_value(text, text.find('\n') == std::string::npos ? '\r' : '\n')) {
            ++number;
            if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
            if (auto entry = file.read(line, number))
                add(std::move(*entry), fmt::format("{}:{}", path.string(), number));
        }
        if (jobs_.size() == earlier_jobs) throw InputError(path.string() + ": there are no jobs in this file");
    }

    std::vector<Job> take() { return std::move(jobs_); }

private:
    void claim(const fs::path& file, const std::string& place) {
        const auto [earlier, is_new] = writers_.try_emplace(file.lexically_normal().string(), place);
        if (!is_new) {
            throw InputError(
                fmt::format("{}: {} is also written for {}; {{name}} and {{folder}} in a path stand for the scene's",
                            place, file.string(), earlier->second));
        }
    }

    std::vector<Job> jobs_;
    std::map<std::string, std::string> writers_;
};

}  // namespace

std::string Job::command() const {
    std::vector<std::string> words{"glint", "render", scene, "-o", output};
    words.insert(words.end(), options.begin(), options.end());
    return shell_line(words);
}

std::string Job::fingerprint(const std::vector<std::string>& inputs) const {
    RenderOptions picture = from_arguments(options);
    picture.device.reset();
    picture.threads.reset();
    picture.accel.reset();
    return fmt::format("{:08x}{:08x}", checksum(scene + shell_line(to_arguments(picture))),
                       checksum(file_stamp({inputs.begin(), inputs.end()})));
}

std::string_view name_of(JobStatus status) {
    return std::array{"ok", "skipped", "failed", "timeout", "crashed", "interrupted", "not-started"}[size_t(status)];
}

bool is_job_file(const fs::path& input, const JobDefaults& defaults) {
    const std::string extension = lowercase_extension(input);
    const auto scenes = scene_extensions();
    const bool is_model = std::ranges::count(scenes, extension) > 0 && extension != ".json";
    return extension == ".jsonl" || extension == ".ndjson" || (defaults.output.empty() && !is_model);
}

std::vector<Job> read_jobs(const std::vector<fs::path>& inputs, const JobDefaults& defaults) {
    JobList list;
    for (const fs::path& input : inputs) {
        if (is_job_file(input, defaults)) {
            list.add_file(input, defaults);
        } else if (defaults.output.empty()) {
            throw InputError(input.string() + ": models need an output, such as -o 'thumbnails/{name}.png'");
        } else {
            list.add({"", input, defaults}, input.string());
        }
    }
    return list.take();
}

}  // namespace glint
