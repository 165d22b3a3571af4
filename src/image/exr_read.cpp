#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfFloatVectorAttribute.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>

#include <algorithm>
#include <set>

#include "image/codecs.h"
#include "image/convert.h"
#include "image/exr_picture.h"
#include "image/exr_primaries.h"
#include "image/exr_support.h"

namespace glint {
namespace {

using exr::height_of;
using exr::width_of;
using Imath::Box2i;

class MemoryInput : public Imf::IStream {
public:
    explicit MemoryInput(std::string_view bytes) : Imf::IStream(""), bytes_(bytes) {}

    bool read(char* target, int count) override {
        if (at_ > bytes_.size() || size_t(count) > bytes_.size() - at_) throw Iex::InputExc(truncated_file().what());
        at_ += bytes_.copy(target, count, at_);
        return at_ < bytes_.size();
    }
    uint64_t tellg() override { return at_; }
    void seekg(uint64_t position) override { at_ = position; }

private:
    std::string_view bytes_;
    uint64_t at_ = 0;
};

/// Opening a file already allocates by its size, so the headers are read alone and checked first.
std::vector<Imf::Header> checked_headers(std::string_view bytes) {
    constexpr size_t kMostParts = 1024;
    MemoryInput stream(bytes);
    int magic_and_version[2];
    stream.read(reinterpret_cast<char*>(magic_and_version), sizeof magic_and_version);
    std::vector<Imf::Header> headers;
    do {
        if (headers.size() == kMostParts) throw InputError("the file is over the limit of 1024 parts");
        Imf::Header& header = headers.emplace_back();
        header.readFrom(stream, magic_and_version[1]);
        uint64_t channels = 0;
        for (auto it = header.channels().begin(); it != header.channels().end(); ++it) ++channels;
        check_image_size(width_of(header.dataWindow()), height_of(header.dataWindow()), channels);
        if (header.hasTileDescription()) {
            check_image_size(header.tileDescription().xSize, header.tileDescription().ySize, channels);
        }
    } while (Imf::isMultiPart(magic_and_version[1]) && !bytes.substr(stream.tellg()).starts_with('\0'));
    return headers;
}

Box2i overlap(const Box2i& a, const Box2i& b) {
    return {{max(a.min.x, b.min.x), max(a.min.y, b.min.y)}, {min(a.max.x, b.max.x), min(a.max.y, b.max.y)}};
}

/// Calls `read_row(y)` for each row that both windows have. After each, `copy(from, to, count)` is told of their
/// common pixels: where they start in that row of `data`, and in the whole of `window`.
template <class ReadRow, class Copy>
void for_common_rows(const Box2i& data, const Box2i& window, const ReadRow& read_row, const Copy& copy) {
    const Box2i common = overlap(data, window);
    if (common.isEmpty()) return;
    for (int64_t y = common.min.y; y <= common.max.y; ++y) {
        read_row(int(y));
        copy(size_t(common.min.x - data.min.x),
             size_t((y - window.min.y) * width_of(window) + (common.min.x - window.min.x)), size_t(width_of(common)));
    }
}

/// Where a channel's floats go.
struct Target {
    exr::Source source;
    void* first;
    size_t step = sizeof(float);
};

/// Fills in as much of `window` as the file has data for.
void read_channels(std::string_view bytes, const Box2i& window, const std::vector<Target>& targets) {
    MemoryInput stream(bytes);
    Imf::MultiPartInputFile file(stream);
    for (int index = 0; index < file.parts(); ++index) {
        const Box2i data = file.header(index).dataWindow();
        std::map<std::string, std::vector<float>> rows;
        for (const Target& target : targets) {
            if (target.source.part == index) rows[target.source.name].resize(width_of(data));
        }
        if (rows.empty()) continue;
        if (!file.partComplete(index)) throw truncated_file();
        Imf::FrameBuffer slices;
        for (auto& [name, row] : rows) slices.insert(name, exr::every_row(Imf::FLOAT, row.data(), data));
        Imf::InputPart part(file, index);
        part.setFrameBuffer(slices);
        const auto copy = [&](size_t from, size_t to, size_t count) {
            for (const Target& target : targets) {
                if (target.source.part != index) continue;
                const float* values = &rows.at(target.source.name)[from];
                char* first = static_cast<char*>(target.first) + to * target.step;
                for (size_t i = 0; i < count; ++i) std::memcpy(first + i * target.step, values + i, sizeof(float));
            }
        };
        for_common_rows(data, window, [&](int y) { part.readPixels(y); }, copy);
    }
}

void read_luminance_and_chroma(std::string_view bytes, const exr::Picture& picture, Bitmap& bitmap) {
    if (picture.part() > 0) throw InputError("luminance and chroma can only be read from the first part");
    MemoryInput stream(bytes);
    Imf::RgbaInputFile file(stream, picture.layer);
    if (!file.isComplete()) throw truncated_file();
    std::vector<Imf::Rgba> row(width_of(file.dataWindow()));
    file.setFrameBuffer(row.data() - file.dataWindow().min.x, 1, 0);
    const auto copy = [&](size_t from, size_t to, size_t count) {
        for (size_t i = 0; i < count; ++i) {
            const Imf::Rgba& pixel = row[from + i];
            const float values[] = {pixel.r, pixel.g, pixel.b, pixel.a};
            for (uint32_t c = 0; c < bitmap.channels; ++c) bitmap.store((to + i) * bitmap.channels + c, values[c]);
        }
    };
    for_common_rows(file.dataWindow(), file.displayWindow(), [&](int y) { file.readPixels(y); }, copy);
}

void read_picture(std::string_view bytes, const exr::Picture& picture, const Box2i& window, Bitmap& bitmap) {
    std::vector<Target> targets;
    const auto add = [&](const exr::Source& source, size_t channel) {
        targets.push_back({source, &bitmap.bytes[channel * sizeof(float)], bitmap.channels * sizeof(float)});
    };
    for (size_t c = 0; c < picture.colors.size(); ++c) add(picture.colors[c], c);
    if (picture.alpha) add(*picture.alpha, bitmap.channels - 1);
    read_channels(bytes, window, targets);
}

bool has_clear_texel(const Bitmap& bitmap) {
    for (uint32_t y = 0; y < bitmap.height; ++y) {
        for (uint32_t x = 0; x < bitmap.width; ++x) {
            if (bitmap.texel(x, y).w != 1) return true;
        }
    }
    return false;
}

template <class T>
void read_attribute(const Imf::Header& header, const std::string& name, Image& image) {
    if (const auto* found = header.findTypedAttribute<Imf::TypedAttribute<T>>(name)) {
        if constexpr (std::is_same_v<T, Imath::M44f>) {
            image.attributes[name] = std::vector<float>(found->value().getValue(), found->value().getValue() + 16);
        } else {
            image.attributes[name] = found->value();
        }
    }
}

void read_attributes(const Imf::Header& header, Image& image) {
    const std::set<std::string> structural{"pixelAspectRatio", "screenWindowWidth", "type", "chunkCount"};
    for (auto it = header.begin(); it != header.end(); ++it) {
        if (structural.contains(it.name())) continue;
        read_attribute<std::string>(header, it.name(), image);
        read_attribute<int>(header, it.name(), image);
        read_attribute<float>(header, it.name(), image);
        read_attribute<double>(header, it.name(), image);
        read_attribute<std::vector<float>>(header, it.name(), image);
        read_attribute<Imath::M44f>(header, it.name(), image);
    }
}

/// An image without channels that covers `window`, placed in its frame if it is a crop.
Image empty_image(const Box2i& window, const Box2i& frame) {
    Image image{uint32_t(width_of(window)), uint32_t(height_of(window))};
    if (window != frame) {
        image.left = uint32_t(window.min.x - frame.min.x);
        image.top = uint32_t(window.min.y - frame.min.y);
        image.full_width = uint32_t(width_of(frame));
        image.full_height = uint32_t(height_of(frame));
    }
    return image;
}

/// Adds the channels of the picture's part, and the picture itself as R, G, B and A.
std::vector<Target> add_channels(Image& image, const Imf::Header& header, const exr::Picture& picture) {
    std::map<std::string, std::optional<exr::Source>> sources;
    for (auto it = header.channels().begin(); it != header.channels().end(); ++it) {
        sources[it.name()] = exr::Source{picture.part(), it.name(), it.channel().type == Imf::HALF};
    }
    for (size_t c = 0; c < 3; ++c) {
        const size_t index = picture.is_grey() ? 0 : c;
        sources[std::string(1, "RGB"[c])] =
            index < picture.colors.size() ? std::optional(picture.colors[index]) : std::nullopt;
    }
    if (picture.alpha) sources["A"] = picture.alpha;
    std::vector<Target> targets;
    for (const auto& [name, source] : sources) {
        float* values = image.add(name, source && !source->is_half).data();
        if (source) targets.push_back({*source, values});
    }
    return targets;
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\1"); }

Bitmap decode_exr_bitmap(std::string_view bytes) {
    const std::vector<Imf::Header> headers = exr::translating_errors([&] { return checked_headers(bytes); });
    const exr::Picture picture = exr::find_picture(headers);
    const Imf::Header& header = headers[picture.part()];
    const Box2i& frame = header.displayWindow();
    const uint32_t channels = (picture.is_grey() ? 1 : 3) + (picture.alpha ? 1 : 0);
    Bitmap bitmap = allocate_bitmap(width_of(frame), height_of(frame), channels, SampleType::F32);
    needing_memory(bitmap.bytes.size(), [&] {
        exr::translating_errors([&] {
            picture.has_chroma ? read_luminance_and_chroma(bytes, picture, bitmap)
                               : read_picture(bytes, picture, frame, bitmap);
        });
    });
    if (const auto matrix = picture.is_grey() ? std::nullopt : exr::to_rec709(header)) {
        transform_colors(bitmap, matrix->forward);
        bitmap.to_stored_primaries = matrix->back;
    }
    bitmap.premultiplied = bitmap.has_alpha() && has_clear_texel(bitmap);
    bitmap.mended =
        !picture.is_plain || frame != header.dataWindow() || bitmap.to_stored_primaries || bitmap.premultiplied;
    return bitmap;
}

std::optional<Image> decode_exr(std::string_view bytes) {
    const std::vector<Imf::Header> headers = exr::translating_errors([&] { return checked_headers(bytes); });
    const exr::Picture picture = exr::find_picture(headers);
    if (picture.has_chroma) return std::nullopt;
    const Imf::Header& header = headers[picture.part()];
    const Box2i window = overlap(header.dataWindow(), header.displayWindow());
    if (window.isEmpty()) throw InputError("none of the pixels lies in the display window");
    Image image = empty_image(window, header.displayWindow());
    if (picture.colors[0].is_half) image.precision = Precision::Half;
    read_attributes(header, image);

    size_t channels = 0;
    for (auto it = header.channels().begin(); it != header.channels().end(); ++it) ++channels;
    needing_memory(image.pixel_count() * channels * sizeof(float), [&] {
        exr::translating_errors([&] { read_channels(bytes, window, add_channels(image, header, picture)); });
    });
    if (const auto matrix = picture.is_grey() ? std::nullopt : exr::to_rec709(header)) {
        transform_colors(image, matrix->forward);
    }
    return image;
}

}  // namespace glint
