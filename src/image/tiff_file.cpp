#include "image/tiff_file.h"

#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "image/codecs.h"

namespace glint {

const SharedLibrary& libtiff() {
    try {
        static const SharedLibrary library({"libtiff.so.6"});
        return library;
    } catch (const DeviceError& error) {
        throw DeviceError(std::string("reading TIFF needs libtiff 4.5 or newer, Debian's libtiff6 (") + error.what() +
                          ")");
    }
}

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(GLINT_TIFF(TIFFOpenOptionsAlloc)(),
                                                                               GLINT_TIFF(TIFFOpenOptionsFree));
    if (!options) throw std::bad_alloc();
    // Returning 1 keeps a message from the process's own handlers, which print it.
    const auto keep = [](TIFF*, void* self, const char*, const char* format, va_list arguments) {
        char text[256];
        std::vsnprintf(text, sizeof text, format, arguments);
        of(self).message_ = text;
        return 1;
    };
    GLINT_TIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), keep, this);
    GLINT_TIFF(TIFFOpenOptionsSetWarningHandlerExtR)(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);

    const auto read = [](thandle_t self, void* target, tmsize_t wanted) {
        TiffFile& file = of(self);
        if (file.at_ >= file.bytes_.size()) return tmsize_t{0};
        const size_t count = file.bytes_.copy(static_cast<char*>(target), wanted, file.at_);
        file.at_ += count;
        return tmsize_t(count);
    };
    const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
    const auto seek = [](thandle_t self, toff_t offset, int whence) {
        TiffFile& file = of(self);
        return file.at_ = offset + (whence == SEEK_CUR ? file.at_ : whence == SEEK_END ? file.bytes_.size() : 0);
    };
    const auto size = [](thandle_t self) { return toff_t{of(self).bytes_.size()}; };
    // With the file mapped, the library checks counts against its size and copies no compressed data.
    const auto map = [](thandle_t self, void** base, toff_t* length) {
        *base = const_cast<char*>(of(self).bytes_.data());
        *length = of(self).bytes_.size();
        return 1;
    };
    handle_.reset(GLINT_TIFF(TIFFClientOpenExt)(
        "", "r", this, read, write, seek, [](thandle_t) { return 0; }, size, map, [](thandle_t, void*, toff_t) {},
        options.get()));
    if (!handle_) throw error();
    while ((field<uint32_t>(TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0 &&
           !GLINT_TIFF(TIFFLastDirectory)(handle())) {
        if (!GLINT_TIFF(TIFFReadDirectory)(handle())) throw error();
    }
}

void TiffFile::check_extent() const {
    const uint32_t count = GLINT_TIFF(TIFFIsTiled)(handle()) ? GLINT_TIFF(TIFFNumberOfTiles)(handle())
                                                             : GLINT_TIFF(TIFFNumberOfStrips)(handle());
    for (uint32_t i = 0; i < count; ++i) {
        if (GLINT_TIFF(TIFFGetStrileOffset)(handle(), i) >= bytes_.size()) throw truncated_file();
        if (GLINT_TIFF(TIFFGetStrileByteCount)(handle(), i) == 0)
            throw InputError("a strip or tile of the TIFF image is missing");
    }
}

InputError TiffFile::error() const {
    // Some messages start with the file's name, which is empty.
    const std::string_view reason = trim(std::string_view(message_).substr(message_.starts_with(':') ? 1 : 0));
    return InputError("cannot decode the TIFF image: " + std::string(reason.empty() ? "it is damaged" : reason));
}

}  // namespace glint
