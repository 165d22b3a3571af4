// Turns the samples that libtiff decompresses into a bitmap. Its own RGBA reader has only 8 bits and premultiplies.
#include <fmt/core.h>
#include <half.h>

#include <algorithm>
#include <array>

#include "image/codecs.h"
#include "image/convert.h"
#include "image/tiff_file.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

using namespace std::string_view_literals;

/// How the samples of one image are stored.
struct Layout {
    uint32_t width, height;
    uint16_t samples, bits, format, photometric;
    bool is_planar;
    uint32_t colors = 0;            ///< The leading samples that make the colour, or 0 if libtiff must make it.
    std::optional<uint32_t> alpha;  ///< Which sample it is.
    bool is_premultiplied = false;

    bool is_float() const { return format == SAMPLEFORMAT_IEEEFP; }
    SampleType type() const { return is_float() ? SampleType::F32 : bits > 8 ? SampleType::U16 : SampleType::U8; }
};

uint32_t color_samples(const TiffFile& file, uint16_t photometric) {
    switch (photometric) {
        case PHOTOMETRIC_MINISWHITE:
        case PHOTOMETRIC_MINISBLACK:
        case PHOTOMETRIC_PALETTE:
        case PHOTOMETRIC_LOGL: return 1;
        case PHOTOMETRIC_RGB:
        case PHOTOMETRIC_LOGLUV: return 3;
        case PHOTOMETRIC_SEPARATED: return file.field<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK ? 4 : 0;
        default: return 0;
    }
}

/// An extra sample of no stated meaning is alpha if nothing else is: Photoshop writes its alpha channels so.
void find_alpha(const TiffFile& file, Layout& layout) {
    if (layout.colors == 0 || layout.samples <= layout.colors) return;
    layout.alpha = layout.colors;
    uint16_t count = 0;
    const uint16_t* kinds = nullptr;
    GLINT_TIFF(TIFFGetField)(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (uint32_t i = 0; i < count; ++i) {
        if (kinds[i] == EXTRASAMPLE_UNSPECIFIED || layout.samples + i < count + layout.colors) continue;
        layout.alpha = layout.samples + i - count;
        layout.is_premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
        return;
    }
}

Layout layout_of(const TiffFile& file) {
    const auto samples = file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const auto compression = file.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!GLINT_TIFF(TIFFIsCODECConfigured)(compression)) {
        throw InputError(fmt::format("TIFF compression {} is not supported", compression));
    }
    if (compression == COMPRESSION_SGILOG || compression == COMPRESSION_SGILOG24) {
        GLINT_TIFF(TIFFSetField)(file.handle(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    }
    Layout layout{file.field<uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                  file.field<uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                  samples,
                  file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
                  file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                  file.field<uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB),
                  file.field<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE};
    check_image_size(layout.width, layout.height, layout.samples);
    layout.colors = color_samples(file, layout.photometric);
    if (layout.samples < layout.colors) throw InputError("the TIFF image has too few samples for its colours");
    const bool is_known = layout.is_float() ? layout.bits == 16 || layout.bits == 32 || layout.bits == 64
                                            : layout.format <= SAMPLEFORMAT_VOID && layout.bits <= 32;
    if (!is_known || layout.bits == 0 ||
        (layout.photometric == PHOTOMETRIC_PALETTE && (layout.is_float() || layout.bits > 16))) {
        throw InputError(
            fmt::format("TIFF samples of {} bits and format {} are not supported", layout.bits, layout.format));
    }
    find_alpha(file, layout);
    return layout;
}

/// Where a stored pixel lies in the upright bitmap. The tag's values 1 to 4 start at the top left, top right, bottom
/// right and bottom left; 5 to 8 do so too, but store columns.
class Orientation {
public:
    Orientation(const TiffFile& file, const Layout& layout) {
        const int index = file.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) - 1;
        transposed_ = index >= 4;
        from_right_ = index % 4 == 1 || index % 4 == 2;
        from_bottom_ = index % 4 >= 2;
        width_ = transposed_ ? layout.height : layout.width;
        height_ = transposed_ ? layout.width : layout.height;
    }

    Bitmap allocate(uint32_t channels, SampleType type) const {
        return allocate_bitmap(width_, height_, channels, type);
    }

    size_t pixel(size_t x, size_t y) const {
        if (transposed_) std::swap(x, y);
        return (from_bottom_ ? height_ - 1 - y : y) * width_ + (from_right_ ? width_ - 1 - x : x);
    }

private:
    bool transposed_, from_right_, from_bottom_;
    uint32_t width_, height_;
};

/// The strips or tiles of an image, decompressed one place at a time.
class Blocks {
public:
    Blocks(const TiffFile& file, const Layout& layout)
        : file_(file), layout_(layout), is_tiled_(GLINT_TIFF(TIFFIsTiled)(file.handle()) != 0) {
        width = is_tiled_ ? file.field<uint32_t>(TIFFTAG_TILEWIDTH, 0) : layout.width;
        height = is_tiled_ ? file.field<uint32_t>(TIFFTAG_TILELENGTH, 0)
                           : min(file.field<uint32_t>(TIFFTAG_ROWSPERSTRIP, layout.height), layout.height);
        check_image_size(width, height, layout.samples);
        constexpr uint64_t kHarmlessTile = uint64_t{4096} * 4096;
        if (uint64_t{width} * height > std::max(kHarmlessTile, uint64_t{4} * layout.width * layout.height)) {
            throw InputError(fmt::format("tiles of {}x{} pixels are far larger than the TIFF image", width, height));
        }
        row_bytes_ = (size_t{width} * (layout.is_planar ? 1 : layout.samples) * layout.bits + 7) / 8;
        for (uint32_t i = 0; i < layout.colors; ++i) samples_.push_back(i);
        if (layout.alpha) samples_.push_back(*layout.alpha);
    }

    size_t bytes() const { return planes() * row_bytes_ * height; }

    void read(uint32_t left, uint32_t top) {
        if (!buffer_) buffer_ = std::make_unique_for_overwrite<uint8_t[]>(bytes());
        TIFF* tiff = file_.handle();
        const auto size = tmsize_t(row_bytes_ * (is_tiled_ ? height : min(height, layout_.height - top)));
        for (size_t plane = 0; plane < planes(); ++plane) {
            const auto sample = uint16_t(samples_[plane]);
            uint8_t* target = &buffer_[plane * height * row_bytes_];
            const tmsize_t got = is_tiled_
                                     ? GLINT_TIFF(TIFFReadEncodedTile)(
                                           tiff, GLINT_TIFF(TIFFComputeTile)(tiff, left, top, 0, sample), target, size)
                                     : GLINT_TIFF(TIFFReadEncodedStrip)(
                                           tiff, GLINT_TIFF(TIFFComputeStrip)(tiff, top, sample), target, size);
            if (got != size) throw file_.error();
        }
    }

    /// A pixel's colours, then its alpha. Integers are scaled to [0, 1].
    std::array<float, 5> pixel(size_t x, size_t y) const {
        std::array<float, 5> values{};
        for (size_t i = 0; i < samples_.size(); ++i) {
            values[i] = layout_.is_planar ? sample(&buffer_[(i * height + y) * row_bytes_], x)
                                          : sample(&buffer_[y * row_bytes_], x * layout_.samples + samples_[i]);
        }
        return values;
    }

    uint32_t width, height;

private:
    size_t planes() const { return layout_.is_planar ? samples_.size() : 1; }

    template <class T>
    static T load(const uint8_t* row, size_t index) {
        T value;
        std::memcpy(&value, row + index * sizeof(T), sizeof(T));
        return value;
    }

    /// libtiff leaves whole bytes in the machine's order, and packs other sizes from the highest bit down.
    uint32_t integer(const uint8_t* row, size_t index) const {
        const size_t bits = layout_.bits;
        if (bits == 8) return row[index];
        if (bits == 16) return load<uint16_t>(row, index);
        uint32_t value = 0;
        if (bits % 8 == 0) {
            std::memcpy(&value, row + index * bits / 8, bits / 8);
            return value;
        }
        for (size_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
            value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1U);
        }
        return value;
    }

    float sample(const uint8_t* row, size_t index) const {
        if (layout_.is_float()) {
            if (layout_.bits == 16) return Imath::half(Imath::half::FromBits, load<uint16_t>(row, index));
            return layout_.bits == 32 ? load<float>(row, index) : float(load<double>(row, index));
        }
        const bool is_signed = layout_.format == SAMPLEFORMAT_INT && layout_.bits > 1;
        const uint32_t largest = ~0U >> (32 - layout_.bits + (is_signed ? 1 : 0)), value = integer(row, index);
        return value > largest ? 0 : float(value) / float(largest);
    }

    const TiffFile& file_;
    const Layout& layout_;
    bool is_tiled_;
    size_t row_bytes_;
    std::vector<uint32_t> samples_;
    std::unique_ptr<uint8_t[]> buffer_;
};

/// Empty unless the image has one.
std::vector<Vec3> palette_of(const TiffFile& file, const Layout& layout) {
    if (layout.photometric != PHOTOMETRIC_PALETTE) return {};
    const uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    if (!GLINT_TIFF(TIFFGetField)(file.handle(), TIFFTAG_COLORMAP, &red, &green, &blue)) {
        throw InputError("the TIFF image's palette is missing");
    }
    const size_t count = size_t{1} << layout.bits;
    const auto is_small = [&](const uint16_t* values) { return *std::max_element(values, values + count) < 256; };
    // Entries should have 16 bits. Old writers give 8, and many give 8 in the upper byte.
    const bool has_bytes = is_small(red) && is_small(green) && is_small(blue);
    const auto level = [&](uint16_t value) {
        return has_bytes ? float(value) / 255 : layout.bits > 8 ? float(value) / 65535 : float(value >> 8) / 255;
    };
    std::vector<Vec3> palette(count);
    for (size_t i = 0; i < count; ++i) palette[i] = {level(red[i]), level(green[i]), level(blue[i])};
    return palette;
}

Vec4 texel_of(const std::array<float, 5>& values, const Layout& layout, const std::vector<Vec3>& palette) {
    const Vec3 first{values[0], values[1], values[2]};
    const float alpha = values[layout.colors];
    switch (layout.photometric) {
        case PHOTOMETRIC_MINISWHITE: return with_w(splat(1 - values[0]), alpha);
        case PHOTOMETRIC_PALETTE: return with_w(palette[std::lround(values[0] * float(palette.size() - 1))], alpha);
        case PHOTOMETRIC_SEPARATED: return with_w((splat(1) - first) * (1 - values[3]), alpha);
        case PHOTOMETRIC_LOGLUV: return with_w(xyz_to_rgb(first), alpha);
        default: return with_w(first, alpha);
    }
}

Bitmap read_samples(const TiffFile& file, const Layout& layout) {
    const Orientation orientation(file, layout);
    const std::vector<Vec3> palette = palette_of(file, layout);
    const uint32_t channels = (layout.colors == 1 && palette.empty() ? 1 : 3) + (layout.alpha ? 1 : 0);
    Blocks blocks(file, layout);
    const uint64_t bitmap_bytes = (uint64_t{layout.width} * layout.height * channels) << uint32_t(layout.type());
    return needing_memory(bitmap_bytes + blocks.bytes(), [&] {
        blocks.read(0, 0);  // Most files that only claim a size fail here, before memory is spent.
        Bitmap bitmap = orientation.allocate(channels, layout.type());
        for (uint32_t top = 0; top < layout.height; top += blocks.height) {
            for (uint32_t left = 0; left < layout.width; left += blocks.width) {
                if (left > 0 || top > 0) blocks.read(left, top);
                for (size_t y = 0; y < min(blocks.height, layout.height - top); ++y) {
                    for (size_t x = 0; x < min(blocks.width, layout.width - left); ++x) {
                        store_texel(bitmap, orientation.pixel(left + x, top + y),
                                    texel_of(blocks.pixel(x, y), layout, palette));
                    }
                }
            }
        }
        return bitmap;
    });
}

/// YCbCr, which JPEG compression uses, and CIE Lab.
Bitmap read_converted(const TiffFile& file, const Layout& layout) {
    if (char reason[1024]; !GLINT_TIFF(TIFFRGBAImageOK)(file.handle(), reason)) {
        throw InputError(
            fmt::format("TIFF images of photometric interpretation {} with {} samples of {} bits are not "
                        "supported",
                        layout.photometric, layout.samples, layout.bits));
    }
    const Blocks checked(file, layout);
    const Orientation orientation(file, layout);
    const size_t pixels = size_t{layout.width} * layout.height;
    return needing_memory(7 * pixels, [&] {
        const auto packed = std::make_unique_for_overwrite<uint32_t[]>(pixels);
        // Asked for the file's own orientation, the library leaves the pixels in their stored order.
        const int as_stored = file.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
        if (!GLINT_TIFF(TIFFReadRGBAImageOriented)(file.handle(), layout.width, layout.height, packed.get(), as_stored,
                                                   1)) {
            throw file.error();
        }
        Bitmap bitmap = orientation.allocate(3, SampleType::U8);
        for (size_t i = 0; i < pixels; ++i) {
            const size_t first = 3 * orientation.pixel(i % layout.width, i / layout.width);
            for (size_t c = 0; c < 3; ++c) bitmap.bytes[first + c] = uint8_t(packed[i] >> 8 * c);
        }
        return bitmap;
    });
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    constexpr std::array kSignatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};  // The last two are BigTIFF.
    return std::ranges::count(kSignatures, bytes.substr(0, 4)) > 0;
}

Bitmap decode_tiff(std::string_view bytes) {
    const TiffFile file(bytes);
    const Layout layout = layout_of(file);
    file.check_extent();
    Bitmap bitmap = layout.colors > 0 ? read_samples(file, layout) : read_converted(file, layout);
    bitmap.premultiplied = layout.is_premultiplied;
    if (bitmap.premultiplied && !layout.is_float()) unpremultiply(bitmap);
    bitmap.mended = true;
    return bitmap;
}

}  // namespace glint
