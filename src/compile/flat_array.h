#pragma once

#include <atomic>
#include <functional>
#include <string_view>
#include <vector>

#include "kernels/math/span.h"

namespace glint {

enum class MemoryCategory { Geometry, Bvh, Textures, Materials, Lights, Film, Paths, Learning, Count };

struct ArrayInfo {
    std::string_view name;  ///< A literal, unique in the scene.
    MemoryCategory category;
    const void* data;
    size_t bytes;
    uint64_t version;  ///< Differs whenever the contents may.
};

/// Gives the address at which a device's kernels find an array, uploading it first if need be.
using PlaceArray = std::function<const void*(const ArrayInfo&)>;

inline uint64_t next_array_version() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

template <class T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
    const void* other = b.data();
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), other, a.size() * sizeof(T)) == 0);
}

/// A host array that knows when it changed, so that a device uploads only what an edit touched.
template <class T>
class FlatArray {
public:
    const std::vector<T>& get() const { return values_; }
    uint64_t version() const { return version_; }
    Span<T> span() const { return {values_.data(), values_.size()}; }

    std::vector<T>& edit() {
        version_ = next_array_version();
        return values_;
    }

    /// Keeps the version if the bytes are the same.
    void assign(std::vector<T> values) {
        if (!same_bytes(values, values_)) edit() = std::move(values);
    }

    Span<T> place(const PlaceArray& place_array, std::string_view name, MemoryCategory category) const {
        const void* address = place_array({name, category, values_.data(), values_.size() * sizeof(T), version_});
        return {static_cast<const T*>(address), values_.size()};
    }

private:
    std::vector<T> values_;
    uint64_t version_ = 0;
};

}  // namespace glint
