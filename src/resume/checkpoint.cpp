// The file is 16 bytes of magic, a 32-bit version, sections in any order, and the CRC-32 of all that. A section is its
// name and its contents, each after its length in 64 bits. Numbers are little-endian.
//
//   identity       text
//   samples        the first sample's number and their count, in 32 bits each
//   mends          names, apart by commas
//   channel/NAME   doubles: the channel's values for each pixel in turn
#include "resume/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "resume/identity.h"
#include "resume/version_1.h"

namespace glint {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "glint checkpoint";
constexpr uint32_t kVersion = 2;
constexpr std::string_view kChannelPrefix = "channel/";
constexpr const char* kDamaged = "the checkpoint is damaged or cut short";

using Sections = std::map<std::string_view, std::string_view>;

template <class T>
void append(std::string& bytes, const T* values, size_t count = 1) {
    bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}

void append_sized(std::string& bytes, std::string_view contents) {
    const uint64_t size = contents.size();
    append(bytes, &size);
    bytes += contents;
}

void append_section(std::string& bytes, std::string_view name, std::string_view contents) {
    append_sized(bytes, name);
    append_sized(bytes, contents);
}

void append_channel(std::string& bytes, const Film& film, const FilmChannelInfo& info) {
    append_sized(bytes, std::string(kChannelPrefix) + info.name);
    const uint64_t size = film.pixel_count() * info.width * sizeof(double);
    append(bytes, &size);
    const uint32_t offset = film.frame.film.offset(info.channel);
    for (size_t i = 0; i < film.pixel_count(); ++i) append(bytes, film.pixel(i) + offset, info.width);
}

std::string_view take(std::string_view& bytes, uint64_t count) {
    if (count > bytes.size()) throw InputError(kDamaged);
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <class Number>
Number take(std::string_view& bytes) {
    Number number{};
    std::memcpy(&number, take(bytes, sizeof number).data(), sizeof number);
    return number;
}

std::string_view take_sized(std::string_view& bytes) { return take(bytes, take<uint64_t>(bytes)); }

std::string_view take_section(Sections& sections, std::string_view name) {
    const auto section = sections.extract(name);
    if (!section) throw InputError(kDamaged);
    return section.mapped();
}

std::vector<double> to_doubles(std::string_view bytes) {
    if (bytes.size() % sizeof(double) != 0) throw InputError(kDamaged);
    std::vector<double> values(bytes.size() / sizeof(double));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
    return values;
}

Checkpoint parse_sections(std::string_view body) {
    Sections sections;
    while (!body.empty()) {
        const std::string_view name = take_sized(body);
        if (!sections.emplace(name, take_sized(body)).second) throw InputError(kDamaged);
    }
    std::string_view samples = take_section(sections, "samples");
    Checkpoint checkpoint{std::string(take_section(sections, "identity")),
                          {take<uint32_t>(samples), take<uint32_t>(samples)},
                          parse_mends(take_section(sections, "mends"))};
    for (const FilmChannelInfo& info : kFilmChannels) {
        const auto section = sections.extract(std::string(kChannelPrefix) + info.name);
        if (section) checkpoint.channels[info.name] = to_doubles(section.mapped());
    }
    if (!checkpoint.channels.contains("samples")) throw InputError(kDamaged);
    // To go on without it could lose light, and the next checkpoint would lose it for good.
    if (!sections.empty()) {
        throw InputError(fmt::format("the checkpoint holds {}, from a newer glint", quote(sections.begin()->first)));
    }
    return checkpoint;
}

Checkpoint parse_checkpoint(std::string_view bytes) {
    if (!bytes.starts_with(kMagic)) throw InputError("this is not a glint checkpoint");
    std::string_view rest = bytes.substr(kMagic.size());
    const auto version = take<uint32_t>(rest);
    if (version > kVersion) {
        throw InputError(
            fmt::format("the checkpoint is of version {}, and this glint reads up to {}", version, kVersion));
    }
    const std::string_view body = take(rest, rest.size() - std::min(rest.size(), sizeof(uint32_t)));
    const auto sum = take<uint32_t>(rest);
    if (sum != checksum(bytes.substr(0, bytes.size() - sizeof sum))) throw InputError(kDamaged);
    if (version == kVersion) return parse_sections(body);
    std::optional<Checkpoint> migrated = version_1::parse_checkpoint(body);
    if (!migrated) throw InputError(kDamaged);
    return std::move(*migrated);
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, std::string_view identity, SampleRange samples,
                      const MendNames& mends, const Film& film) {
    constexpr size_t kRoomForNames = 4096;
    std::string bytes(kMagic);
    bytes.reserve(identity.size() + film.sums.size() * sizeof(double) + kRoomForNames);
    append(bytes, &kVersion);
    std::string range;
    append(range, &samples.first);
    append(range, &samples.count);
    append_section(bytes, "identity", identity);
    append_section(bytes, "samples", range);
    append_section(bytes, "mends", to_text(mends));
    for (const FilmChannelInfo& info : kFilmChannels) {
        if (film.frame.film.has(info.channel)) append_channel(bytes, film, info);
    }
    const uint32_t sum = checksum(bytes);
    append(bytes, &sum);
    replace_file(path, bytes);
}

std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& path) {
    std::error_code failure;
    if (!exists(path, failure) && !failure) return std::nullopt;
    const std::string bytes = read_file(path, std::numeric_limits<uint64_t>::max());
    try {
        return parse_checkpoint(bytes);
    } catch (const InputError& error) {
        throw InputError(
            fmt::format("{}: {}; it is left as it is: remove it or name another", path.string(), error.what()));
    }
}

std::optional<Film> restore_film(const Checkpoint& checkpoint, const FrameParams& frame) {
    const FilmLayout& layout = frame.film;
    const size_t pixels = frame.region.pixel_count();
    Film film{frame, std::vector<double>(pixels * layout.stride)};
    for (const FilmChannelInfo& info : kFilmChannels) {
        const auto found = checkpoint.channels.find(info.name);
        if (!layout.has(info.channel) || found == checkpoint.channels.end()) continue;
        const std::vector<double>& values = found->second;
        if (values.size() != pixels * info.width) return std::nullopt;
        for (size_t i = 0; i < pixels; ++i) {
            std::copy_n(&values[i * info.width], info.width,
                        &film.sums[i * layout.stride + layout.offset(info.channel)]);
        }
    }
    return film;
}

}  // namespace glint
