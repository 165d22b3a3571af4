#include "image/exr_channels.h"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfFloatVectorAttribute.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>

#include <set>

namespace glint::exr {
namespace {

using Imath::Box2i;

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

}  // namespace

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

void read_channels(std::string_view bytes, const Box2i& window, const std::vector<Target>& targets) {
    MemoryInput stream(bytes);
    Imf::MultiPartInputFile file(stream);
    for (int index = 0; index < file.parts(); ++index) {
        const Box2i data = file.header(index).dataWindow();
        std::map<std::string, std::vector<float>> rows;
        Imf::FrameBuffer slices;
        for (const Target& target : targets) {
            if (target.source.part != index) continue;
            std::vector<float>& row = rows[target.source.name];
            row.resize(width_of(data));
            slices.insert(target.source.name, every_row(target.type, row.data(), data));
        }
        if (rows.empty()) continue;
        if (!file.partComplete(index)) throw truncated_file();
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

}  // namespace glint::exr
