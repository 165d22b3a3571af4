#include "device/opencl/addresses.h"

#include <cstring>
#include <new>
#include <utility>

#include "base/error.h"

namespace glint::opencl {
namespace {

using namespace gpu;

constexpr uint64_t kMark = 0x7ff1'9e37'79b9'7f4a;

/// Initializes any number or pointer, but no struct or array. A list of these therefore reaches all the fields of a
/// Wave, however deep, and there is no list of its pointers to keep up to date.
struct Marker {
    template <class T>
        requires std::is_scalar_v<T>
    operator T() const {
        if constexpr (std::is_pointer_v<T>) return std::bit_cast<T>(kMark);
        return T{};
    }
};

template <size_t... Fields>
constexpr bool has_as_many(std::index_sequence<Fields...> /*fields*/) {
    return requires { Wave{(void(Fields), Marker{})...}; };
}

template <size_t Least = 0, size_t Most = sizeof(Wave)>
constexpr size_t count_fields() {
    if constexpr (Least == Most) {
        return Least;
    } else if constexpr (constexpr size_t kMiddle = (Least + Most + 1) / 2;
                         has_as_many(std::make_index_sequence<kMiddle>())) {
        return count_fields<kMiddle, Most>();
    } else {
        return count_fields<Least, kMiddle - 1>();
    }
}

template <size_t... Fields>
std::bitset<kWaveWords> find_pointers(std::index_sequence<Fields...> /*fields*/) {
    // Static, so that its padding is zero.
    static const Wave marked{(void(Fields), Marker{})...};
    uint64_t words[kWaveWords];
    std::memcpy(words, &marked, sizeof words);
    std::bitset<kWaveWords> pointers;
    for (size_t i = 0; i < kWaveWords; ++i) pointers[i] = words[i] == kMark;
    return pointers;
}

}  // namespace

const std::bitset<kWaveWords>& pointer_words() {
    static const std::bitset<kWaveWords> pointers = find_pointers(std::make_index_sequence<count_fields()>());
    return pointers;
}

PackedWave pack(const Wave& wave) {
    PackedWave packed{};
    static_assert(sizeof packed.words == sizeof wave);
    std::memcpy(packed.words, &wave, sizeof wave);
    for (size_t i = 0; i < kWaveWords; ++i) {
        packed.buffers[i] = pointer_words()[i] ? PackedWave::kNull : PackedWave::kData;
        if (!pointer_words()[i] || packed.words[i] == 0) continue;
        const Place place = Place::of(packed.words[i]);
        if (place.buffer >= kMostBuffers) throw DeviceError("a kernel was given an address in the host's memory");
        packed.buffers[i] = uint8_t(place.buffer);
        packed.words[i] = place.offset;
    }
    return packed;
}

}  // namespace glint::opencl
