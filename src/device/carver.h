#pragma once

#include <cstddef>

namespace glint {

/// Cuts aligned arrays from a block of memory. With no block it only measures.
class Carver {
public:
    explicit Carver(std::byte* block) : block_(block) {}

    /// An empty array is null.
    template <class T>
    void cut(T*& array, size_t count) {
        constexpr size_t kAlignment = 256;
        array = block_ != nullptr && count != 0 ? reinterpret_cast<T*>(block_ + used_) : nullptr;
        used_ += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    }

    size_t used() const { return used_; }

private:
    std::byte* block_;
    size_t used_ = 0;
};

}  // namespace glint
