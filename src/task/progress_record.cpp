#include "task/progress_record.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/xattr.h>
#include <zlib.h>

#include <array>
#include <map>
#include <mutex>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/text.h"
#include "resume/identity.h"
#include "settings/option_values.h"
#include "staging/import_cache.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeaderAttribute = "glint/render";
constexpr const char* kFileAttribute = "user.glint.render";

std::string checksum_text(uint64_t size, uint32_t crc) { return fmt::format("{}/{:08x}", size, crc); }

std::optional<ProgressRecord> read_from_header(const fs::path& file) {
    if (lowercase_extension(file) != ".exr") return std::nullopt;
    try {
        const Image image = read_image(file);
        return ProgressRecord{std::get<std::string>(image.attributes.at(kHeaderAttribute)),
                              uint32_t(std::get<int>(image.attributes.at("glint/spp")))};
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::optional<ProgressRecord> read_record(const fs::path& file) {
    std::array<char, 128> text{};
    const ssize_t size = getxattr(file.c_str(), kFileAttribute, text.data(), text.size());
    if (size < 0) return read_from_header(file);
    const std::vector<std::string_view> words = split_value({text.data(), size_t(size)}, ' ');
    const std::optional<int64_t> spp = words.size() == 3 ? parse_integer(words[1]) : std::nullopt;
    if (!spp || words[2] != file_checksum(file)) return std::nullopt;
    return ProgressRecord{std::string(words[0]), uint32_t(*spp)};
}

}  // namespace

std::string content_checksum(std::string_view bytes) { return checksum_text(bytes.size(), checksum(bytes)); }

std::string file_checksum(const fs::path& file) {
    std::error_code absent;
    if (!fs::is_regular_file(file, absent)) return "";
    const Descriptor opened(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::vector<Bytef> chunk(size_t{1} << 16);
    uint64_t size = 0;
    uLong crc = 0;
    while (const ssize_t count = read(opened.get(), chunk.data(), chunk.size())) {
        if (count < 0) return "";
        crc = crc32_z(crc, chunk.data(), count);
        size += count;
    }
    return checksum_text(size, uint32_t(crc));
}

std::string files_checksum(const std::vector<std::string>& files) {
    static std::mutex mutex;
    static std::map<std::string, std::string> earlier;  // By each file's stamp.
    const std::scoped_lock lock(mutex);
    std::map<std::string, std::string> current;
    std::string all;
    for (const std::string& file : files) {
        const std::string stamp = file_stamp({file});
        const auto known = earlier.find(stamp);
        all += current[stamp] = known != earlier.end() ? known->second : file_checksum(file);
    }
    earlier = std::move(current);
    return fmt::format("{:08x}", checksum(all));
}

void record_in_header(Image& image, const ProgressRecord& record) {
    image.attributes[kHeaderAttribute] = record.render;
    image.attributes["glint/spp"] = int(record.spp);
}

void remove_record(Image& image) { image.attributes.erase(kHeaderAttribute); }

void record_on_file(const fs::path& file, const std::string& checksum, const ProgressRecord& record) {
    const std::string text = fmt::format("{} {} {}", record.render, record.spp, checksum);
    setxattr(file.c_str(), kFileAttribute, text.data(), text.size(), 0);
}

bool is_superseded(const fs::path& file, const ProgressRecord& by) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return errno == ENOENT;
    if (status.st_size == 0) return true;
    const std::optional<ProgressRecord> held = read_record(file);
    return held && held->render == by.render && held->spp < by.spp;
}

bool holds_more(const fs::path& file, const ProgressRecord& than) {
    const std::optional<ProgressRecord> held = read_record(file);
    return held && held->render == than.render && held->spp > than.spp;
}

}  // namespace glint
