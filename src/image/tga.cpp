// Reads Truevision TGA 1.0 and 2.0. stb's reader knows two of the four orientations, and misplaces a palette that does
// not start at 0.
#include <algorithm>
#include <array>

#include "image/codecs.h"
#include "image/convert.h"

namespace glint {
namespace {

using Texel = std::array<uint8_t, 4>;

constexpr size_t kHeaderBytes = 18;

uint32_t little_endian(std::string_view bytes) {
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) value |= uint32_t{uint8_t(bytes[i])} << 8 * i;
    return value;
}

std::string_view take(std::string_view& rest, size_t count) {
    if (count > rest.size()) throw truncated_file();
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

size_t whole_bytes(uint32_t bits) { return (bits + 7) / 8; }

enum Kind : uint32_t { kIndexed = 1, kColor = 2, kGrey = 3 };

struct Header {
    explicit Header(std::string_view bytes) {
        const auto field = [&](size_t count) { return little_endian(take(bytes, count)); };
        id_bytes = field(1);
        palettes = field(1);
        type = field(1);
        first_index = field(2);
        entries = field(2);
        entry_bits = field(1);
        field(4);  // Where to show it on a screen.
        width = field(2);
        height = field(2);
        pixel_bits = field(1);
        descriptor = field(1);
    }

    uint32_t kind() const { return type & ~8U; }
    bool has_runs() const { return (type & 8) != 0; }
    bool has_alpha_bits() const { return (descriptor & 15) != 0; }
    bool right_to_left() const { return (descriptor & 16) != 0; }
    bool top_to_bottom() const { return (descriptor & 32) != 0; }
    uint32_t color_bits() const { return kind() == kIndexed ? entry_bits : pixel_bits; }
    /// The spare bit of 16-bit colour is not alpha: writers disagree on its sense, and Blender ignores it.
    uint32_t channels() const {
        return color_bits() == 15 || (color_bits() == 16 && kind() != kGrey) ? 3 : color_bits() / 8;
    }

    uint32_t id_bytes, palettes, type, first_index, entries, entry_bits, width, height, pixel_bits, descriptor;
};

Texel unpack(std::string_view bytes, uint32_t channels) {
    const uint32_t value = little_endian(bytes);
    if (channels < 3) return {uint8_t(value), uint8_t(value >> 8)};
    if (bytes.size() > 2) return {uint8_t(value >> 16), uint8_t(value >> 8), uint8_t(value), uint8_t(value >> 24)};
    const auto five_bits = [&](int shift) { return uint8_t((value >> shift & 31) * 255 / 31); };
    return {five_bits(10), five_bits(5), five_bits(0)};
}

/// Gives the pixels in the file's order. Runs may cross the ends of rows, as version 1.0 allowed.
class PixelReader {
public:
    PixelReader(const Header& header, std::string_view rest) : header_(header), rest_(rest) {
        take(rest_, header.id_bytes);
        for (uint32_t i = 0; i < header.palettes * header.entries; ++i) {
            const std::string_view entry = take(rest_, whole_bytes(header.entry_bits));
            if (header.kind() == kIndexed) palette_.push_back(unpack(entry, header.channels()));
        }
        if (header.kind() == kIndexed && palette_.empty()) throw InputError("the TGA image's palette is empty");
        const size_t pixels = size_t{header.width} * header.height, size = whole_bytes(header.pixel_bits);
        if (rest_.size() < (header.has_runs() ? pixels / 128 * (1 + size) : pixels * size)) throw truncated_file();
    }

    Texel next() {
        if (!header_.has_runs()) return read();
        if (left_ == 0) {
            const uint32_t code = little_endian(take(rest_, 1));
            left_ = (code & 127) + 1;
            repeated_ = code > 127 ? std::optional(read()) : std::nullopt;
        }
        --left_;
        return repeated_ ? *repeated_ : read();
    }

private:
    Texel read() {
        const std::string_view bytes = take(rest_, whole_bytes(header_.pixel_bits));
        if (header_.kind() != kIndexed) return unpack(bytes, header_.channels());
        const uint32_t index = little_endian(bytes) - header_.first_index;
        return palette_[index < palette_.size() ? index : 0];
    }

    Header header_;
    std::string_view rest_;
    std::vector<Texel> palette_;
    uint32_t left_ = 0;
    std::optional<Texel> repeated_;
};

enum AlphaType : uint8_t { kStraight = 3, kPremultiplied = 4 };  // Lower values say that there is no alpha.

/// The last byte of version 2.0's extension area, to which the footer points.
std::optional<uint8_t> stated_alpha_type(std::string_view bytes) {
    using namespace std::string_view_literals;
    constexpr size_t kFooterBytes = 26, kAlphaTypeOffset = 494;
    if (bytes.size() < kFooterBytes || !bytes.ends_with("TRUEVISION-XFILE.\0"sv)) return std::nullopt;
    const size_t area = little_endian(bytes.substr(bytes.size() - kFooterBytes, 4));
    if (area == 0 || area + kAlphaTypeOffset >= bytes.size()) return std::nullopt;
    return uint8_t(bytes[area + kAlphaTypeOffset]);
}

/// Many files have a real alpha that they do not declare, so it is taken for padding only if it is also all zero.
void settle_alpha(Bitmap& bitmap, const Header& header, std::optional<uint8_t> type) {
    if (type == kPremultiplied) {
        unpremultiply(bitmap);
        bitmap.mended = true;
    }
    if (type ? *type >= kStraight : header.has_alpha_bits()) return;
    for (size_t i = bitmap.channels - 1; i < bitmap.bytes.size(); i += bitmap.channels) {
        if (bitmap.bytes[i] != 0) return;
    }
    for (size_t i = bitmap.channels - 1; i < bitmap.bytes.size(); i += bitmap.channels) bitmap.bytes[i] = 255;
    bitmap.mended = true;
}

}  // namespace

bool is_tga(std::string_view bytes) {
    if (bytes.size() < kHeaderBytes) return false;
    const Header header(bytes);
    const uint32_t bits = header.color_bits();
    const bool has_kind = header.kind() == kIndexed ? header.palettes == 1 && header.pixel_bits % 8 == 0 &&
                                                          header.pixel_bits > 0 && header.pixel_bits <= 16
                                                    : header.kind() == kColor || header.kind() == kGrey;
    return has_kind && header.palettes <= 1 && (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

Bitmap decode_tga(std::string_view bytes) {
    const Header header(bytes);
    check_image_size(header.width, header.height, header.channels());
    PixelReader reader(header, bytes.substr(kHeaderBytes));
    Bitmap bitmap = allocate_bitmap(header.width, header.height, header.channels(), SampleType::U8);
    for (size_t row = 0; row < bitmap.height; ++row) {
        const size_t y = header.top_to_bottom() ? row : bitmap.height - 1 - row;
        for (size_t column = 0; column < bitmap.width; ++column) {
            const size_t x = header.right_to_left() ? bitmap.width - 1 - column : column;
            const Texel texel = reader.next();
            std::copy_n(texel.begin(), bitmap.channels, &bitmap.bytes[(y * bitmap.width + x) * bitmap.channels]);
        }
    }
    const bool odd_palette = header.kind() == kIndexed ? header.first_index > 0 : header.palettes > 0;
    bitmap.mended = header.right_to_left() || odd_palette;
    if (bitmap.has_alpha()) settle_alpha(bitmap, header, stated_alpha_type(bytes));
    return bitmap;
}

}  // namespace glint
