// Writes PNG around zlib, since stb's writer has no 16-bit form.
#include <zlib.h>

#include <new>

#include "image/bitmap.h"

namespace glint {
namespace {

std::string big_endian(uint32_t value) { return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)}; }

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
    file += big_endian(uint32_t(data.size()));
    const size_t start = file.size();
    file.append(type).append(data);
    file += big_endian(uint32_t(crc32_z(0, reinterpret_cast<const Bytef*>(&file[start]), file.size() - start)));
}

/// Rows of big-endian samples, each as its difference from the mean of its left and upper neighbours.
std::vector<uint8_t> filtered_rows(const Bitmap& bitmap) {
    constexpr uint8_t kAverageFilter = 3;
    const size_t pixel_bytes = bitmap.channels * bitmap.sample_bytes(), row_bytes = bitmap.width * pixel_bytes;
    const size_t swap = bitmap.sample_bytes() - 1;
    std::vector<uint8_t> rows;
    rows.reserve(bitmap.bytes.size() + bitmap.height);
    for (size_t y = 0; y < bitmap.height; ++y) {
        rows.push_back(kAverageFilter);
        for (size_t x = 0; x < row_bytes; ++x) {
            const size_t at = y * row_bytes + (x ^ swap);
            const int left = x < pixel_bytes ? 0 : bitmap.bytes[at - pixel_bytes];
            const int above = y == 0 ? 0 : bitmap.bytes[at - row_bytes];
            rows.push_back(uint8_t(bitmap.bytes[at] - (left + above) / 2));
        }
    }
    return rows;
}

std::string deflated(const std::vector<uint8_t>& bytes) {
    constexpr int kLevel = 3;  // A noisy picture is 5% larger than at zlib's default, in a third of the time.
    uLongf size = compressBound(bytes.size());
    std::string result(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(result.data()), &size, bytes.data(), bytes.size(), kLevel) != Z_OK) {
        throw std::bad_alloc();
    }
    result.resize(size);
    return result;
}

}  // namespace

std::string encode_png(const Bitmap& bitmap) {
    constexpr char kColorTypeOfChannels[] = {0, 0, 4, 2, 6};
    constexpr size_t kChunkBytes = size_t{1} << 24, kChunkFrame = 12;
    std::string file = "\x89PNG\r\n\x1a\n";
    append_chunk(file, "IHDR",
                 big_endian(bitmap.width) + big_endian(bitmap.height) +
                     std::string{char(8 * bitmap.sample_bytes()), kColorTypeOfChannels[bitmap.channels], 0, 0, 0});
    append_chunk(file, "sRGB", std::string(1, '\0'));
    const std::string data = deflated(filtered_rows(bitmap));
    file.reserve(file.size() + data.size() + kChunkFrame * (data.size() / kChunkBytes + 2));
    for (size_t at = 0; at < data.size(); at += kChunkBytes) {
        append_chunk(file, "IDAT", std::string_view(data).substr(at, kChunkBytes));
    }
    append_chunk(file, "IEND", "");
    return file;
}

}  // namespace glint
