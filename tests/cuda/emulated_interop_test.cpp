// Interop's failures, and the emulation's enforcement of its rules.
#include <cuda_gl_interop.h>
#include <gmock/gmock.h>

#include <thread>

#include "base/error.h"
#include "cuda/gl_fixture.h"
#include "device/cpu/cpu_device.h"
#include "device/cuda/resources.h"
#include "emulation/emulation.h"

namespace glint::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class EmulatedInterop : public NeedsGl {
protected:
    void TearDown() override {
        NeedsGl::TearDown();
        EXPECT_EQ(emulation::live_resources(), 0U);
        emulation::reset();
    }
};

TEST_F(EmulatedInterop, PixelsNeverVisitTheHost) {
    const Job job(Contents::Matte);
    const auto device = open_tuned("");
    job.film_from(*device, 1);
    resize_buffer(job.frame.region.pixel_count());
    emulation::reset();
    share_gl_buffer(*device, buffer_)->resolve();
    EXPECT_EQ(emulation::counts().bytes_to_host, 0U);
    EXPECT_TRUE(buffer_shows(*device, job.frame.region.pixel_count()));
}

TEST_F(EmulatedInterop, SaysWhyItCannotShare) {
    resize_buffer(1);
    EXPECT_THAT([&] { share_gl_buffer(*open_cpu_device({}), buffer_); },
                ThrowsMessage<DeviceError>(HasSubstr("not a single CUDA")));
    const auto share = [&] { share_gl_buffer(*open_tuned(""), buffer_); };
    emulation::reset({.gl_device = -1});
    EXPECT_THAT(share, ThrowsMessage<ForeignWindowError>(HasSubstr("not drawn by a CUDA device")));
    emulation::inject({"cudaGLGetDevices", 1, 999});
    EXPECT_THROW(share(), ForeignWindowError);
    emulation::reset({.devices = 2, .gl_device = 1});
    EXPECT_THAT(share, ThrowsMessage<DeviceError>(HasSubstr("another GPU than cuda:0")));
    emulation::reset();
    std::thread([&] { EXPECT_THAT(share, ThrowsMessage<DeviceError>(HasSubstr("no OpenGL context"))); }).join();
}

TEST_F(EmulatedInterop, AnyCallMayFailAndLeaveTheDeviceAndTheBufferUsable) {
    const Job job(Contents::Matte);
    const auto device = open_tuned("");
    job.film_from(*device, 1);
    resize_buffer(job.frame.region.pixel_count());
    for (const char* call :
         {"cudaGLGetDevices", "cudaGraphicsGLRegisterBuffer", "cudaGraphicsMapResources",
          "cudaGraphicsResourceGetMappedPointer", "cudaLaunchKernel", "cudaGraphicsUnmapResources"}) {
        emulation::inject({call});
        EXPECT_THROW(share_gl_buffer(*device, buffer_)->resolve(), DeviceError) << call;
        share_gl_buffer(*device, buffer_)->resolve();
        EXPECT_TRUE(buffer_shows(*device, job.frame.region.pixel_count())) << call;
    }
}

TEST_F(EmulatedInterop, RulesAreEnforced) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const cuda::Stream stream = cuda::make_stream();
    cudaGraphicsResource_t resource = nullptr;
    const auto map = [&] { cudaGraphicsMapResources(1, &resource, stream.get()); };
    const auto unmap = [&] { cudaGraphicsUnmapResources(1, &resource, stream.get()); };
    EXPECT_DEATH(cudaGraphicsGLRegisterBuffer(&resource, buffer_, 0), "empty GL buffer");
    resize_buffer(1);
    ASSERT_EQ(cudaGraphicsGLRegisterBuffer(&resource, buffer_, 0), cudaSuccess);

    const int word = 7;
    void* pointer = nullptr;
    size_t bytes = 0;
    EXPECT_DEATH((map(), glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 4, &word), unmap()), "GL wrote");
    EXPECT_DEATH((resize_buffer(2), map()), "resized while it was registered");
    EXPECT_DEATH((glDeleteBuffers(1, &buffer_), cudaGraphicsUnregisterResource(resource)), "deleted while");
    EXPECT_DEATH(std::thread(map).join(), "current on the calling thread");
    EXPECT_DEATH(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), "not mapped");
    EXPECT_DEATH((map(), cudaGraphicsUnregisterResource(resource)), "while it was mapped");
    EXPECT_EQ(cudaGraphicsUnregisterResource(resource), cudaSuccess);
}

}  // namespace
}  // namespace glint::test
