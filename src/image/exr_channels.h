// The steps of reading an EXR file, whichever of its channels are wanted.
#pragma once

#include <ImfIO.h>

#include "image/codecs.h"
#include "image/exr_picture.h"
#include "image/exr_support.h"

namespace glint::exr {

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
std::vector<Imf::Header> checked_headers(std::string_view bytes);

Imath::Box2i overlap(const Imath::Box2i& a, const Imath::Box2i& b);

/// Calls `read_row(y)` for each row that both windows have. After each, `copy(from, to, count)` is told of their
/// common pixels: where they start in that row of `data`, and in the whole of `window`.
template <class ReadRow, class Copy>
void for_common_rows(const Imath::Box2i& data, const Imath::Box2i& window, const ReadRow& read_row, const Copy& copy) {
    const Imath::Box2i common = overlap(data, window);
    if (common.isEmpty()) return;
    for (int64_t y = common.min.y; y <= common.max.y; ++y) {
        read_row(int(y));
        copy(size_t(common.min.x - data.min.x),
             size_t((y - window.min.y) * width_of(window) + (common.min.x - window.min.x)), size_t(width_of(common)));
    }
}

/// Where a channel's floats go.
struct Target {
    Source source;
    void* first;
    size_t step = sizeof(float);
    Imf::PixelType type = Imf::FLOAT;  ///< With UINT, the bits of whole numbers go there.
};

/// Fills in as much of `window` as the file has data for.
void read_channels(std::string_view bytes, const Imath::Box2i& window, const std::vector<Target>& targets);

void read_attributes(const Imf::Header& header, Image& image);

/// An image without channels that covers `window`, placed in its frame if it is a crop.
Image empty_image(const Imath::Box2i& window, const Imath::Box2i& frame);

}  // namespace glint::exr
