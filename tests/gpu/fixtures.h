// Scenes and helpers for tests that run on the emulation, on a CUDA card, or on the OpenCL device that
// GLINT_TEST_OPENCL numbers.
#pragma once

#include <gtest/gtest.h>

#include "device/cuda/cuda_backend.h"

namespace glint::test {

/// Each has all that the one before has.
enum class Contents { Matte, Classic, Instances, Cutouts, Layered, Media };

Scene make_scene(Contents contents);

/// A scene, compiled, with a frame that is tiny on a CPU and fills a real card.
struct Job {
    explicit Job(Contents contents, bool all_layers = false);

    void start_on(Device& device) const;
    std::vector<double> film_from(Device& device, uint32_t samples = 4) const;

    Scene scene;
    CompiledScene compiled{{.movable_objects = true}};
    FrameParams frame;
};

/// "cuda" or "opencl".
std::string vendor();
bool is_emulated();
/// Else the frames are tiny.
bool is_a_card();
/// With `tunables` as GLINT_CUDA_TUNE or GLINT_OPENCL_TUNE. The index counts from the device under test.
std::unique_ptr<Device> open_tuned(const std::string& tunables, int index = 0);

testing::AssertionResult same_bits(std::span<const double> a, std::span<const double> b);

/// Skips its tests if there is no device.
class NeedsGpu : public testing::Test {
protected:
    void SetUp() override;
};

}  // namespace glint::test
