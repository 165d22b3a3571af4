#pragma once

#include <tiffio.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/shared_library.h"

namespace glint {

/// Opened on first use, so that packages need not carry it: Debian's links JBIG-KIT, which is under the GPL.
const SharedLibrary& libtiff();
#define GLINT_TIFF(name) libtiff().function<decltype(name)>(#name)

/// libtiff's view of a file in memory, at its first image that is no thumbnail. The library prints nothing.
class TiffFile {
public:
    explicit TiffFile(std::string_view bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* handle() const { return handle_.get(); }

    /// T must be the type that libtiff gives for the tag.
    template <class T>
    T field(uint32_t tag, T absent) const {
        GLINT_TIFF(TIFFGetField)(handle(), tag, &absent);
        return absent;
    }

    /// Throws unless every strip or tile starts within the file.
    void check_extent() const;
    /// The library's reason for the call that has just failed.
    InputError error() const;

private:
    static TiffFile& of(void* self) { return *static_cast<TiffFile*>(self); }

    std::string_view bytes_;
    uint64_t at_ = 0;
    std::string message_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, GLINT_TIFF(TIFFClose)};
};

}  // namespace glint
