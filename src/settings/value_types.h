// The values of settings that are more than a number or a name.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace glint {

enum class Aov {
    Alpha,
    Albedo,
    Normal,
    Position,
    Uv,
    Depth,
    Distance,
    ObjectId,
    MaterialId,
    Cryptomatte,
    Emission,
    Direct,
    Indirect,
    Variance,
    Samples,
    Instance,
    Class,
    WorldNormal,
    CameraNormal,
    Flow,
    Annotations,
};

enum class Accelerator { Embree, Glint };

struct ImageSize {
    uint32_t width, height;
};

struct SampleRange {
    uint32_t first = 0, count = 0;

    uint32_t end() const { return first + count; }
};

struct DeviceChoice {
    enum class Kind { Auto, Cpu, Cuda, EveryCuda, OpenCl, EveryOpenCl };
    Kind kind = Kind::Auto;
    std::vector<int> cards;  ///< Cuda and OpenCl: empty for the first that works.
};

/// For each kind.
inline constexpr std::array<std::string_view, 6> kDeviceWords{"auto",     "cpu",    "cuda",
                                                              "cuda:all", "opencl", "opencl:all"};

struct FrameRange {
    uint32_t first = 0;
    std::optional<uint32_t> last;  ///< Without it, the animation's end.
    uint32_t step = 1;
};

}  // namespace glint
