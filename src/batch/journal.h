#pragma once

#include <unordered_map>

#include "base/descriptor.h"
#include "batch/job.h"

namespace glint {

/// One line of JSON, without its line end. Its paths are relative to the working folder.
std::string result_line(const Job& job, const JobResult& result);

/// The file of result lines, which tells a rerun what is finished. It only grows, a whole line at a time.
class Journal {
public:
    /// Reads the earlier lines, of which a stream has none. Throws an InputError if the file holds something else.
    explicit Journal(std::filesystem::path path);

    /// A Skipped result if an earlier run finished the job with the same options, and its images are as it left them.
    /// Unless its inputs are in doubt, they are unchanged too.
    std::optional<JobResult> finished(const Job& job) const;

    /// Makes the file, for `append`. Throws an InputError if another batch is using it.
    void open();
    void append(const std::string& line);

private:
    struct Entry {
        JobResult result;
        int64_t version = 0;
    };

    void read_line(std::string_view line);

    std::filesystem::path path_;
    Descriptor file_;
    bool ends_mid_line_ = false;
    std::unordered_map<std::string, Entry> finished_;  ///< By the key of the job's first output.
};

}  // namespace glint
