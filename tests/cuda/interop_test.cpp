// CUDA fills a real GL buffer, whether it is emulated or a card.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "cuda/gl_fixture.h"

namespace glint::test {
namespace {

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

EGLDisplay find_display() {
    if (is_emulated()) return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    const auto list = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto query = extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (list == nullptr || query == nullptr || list(std::size(devices), devices, &count) == EGL_FALSE) return nullptr;
    for (EGLDeviceEXT device : std::span(devices, count)) {
        EGLAttrib cuda_index = -1;
        if (query(device, EGL_CUDA_DEVICE_NV, &cuda_index) == EGL_TRUE && cuda_index == 0) {
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        }
    }
    return nullptr;
}

bool make_context_current() {
    EGLDisplay display = find_display();
    if (display == nullptr || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    eglBindAPI(EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context != nullptr && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

}  // namespace

void NeedsGl::SetUp() {
    NeedsGpu::SetUp();
    if (IsSkipped()) return;
    static const bool current = make_context_current();
    if (!current) GTEST_SKIP() << "EGL gives no OpenGL 4.3 context on the device";
    glGenBuffers(1, &buffer_);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer_);
}

void NeedsGl::TearDown() {
    if (buffer_ == 0) return;
    glDeleteBuffers(1, &buffer_);
    EXPECT_EQ(glGetError(), GLenum(GL_NO_ERROR));
}

void NeedsGl::resize_buffer(size_t pixels) const {
    glBufferData(GL_SHADER_STORAGE_BUFFER, GLsizeiptr(pixels * sizeof(PreviewPixel)), nullptr, GL_DYNAMIC_DRAW);
}

testing::AssertionResult NeedsGl::buffer_shows(Device& device, size_t pixels) const {
    std::vector<PreviewPixel> shown(pixels), expected(pixels);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, GLsizeiptr(pixels * sizeof(PreviewPixel)), shown.data());
    device.resolve(expected);
    return testing::AssertionResult(
        std::ranges::equal(std::as_bytes(std::span(shown)), std::as_bytes(std::span(expected))));
}

namespace {

using Interop = NeedsGl;

TEST_F(Interop, FillsTheBufferPassAfterPassAndAfterAResize) {
    Job job(Contents::Classic, true);
    const auto device = open_tuned("");
    for (const uint32_t rows : {job.frame.height / 2, job.frame.height}) {
        job.frame.region.height = rows;
        job.start_on(*device);
        resize_buffer(job.frame.region.pixel_count());
        const auto shared = share_gl_buffer(*device, buffer_);
        for (uint32_t sample = 0; sample < 3; ++sample) {
            std::thread([&] { device->render({{sample, 1}}); }).join();
            shared->resolve();
            EXPECT_TRUE(buffer_shows(*device, job.frame.region.pixel_count()));
        }
    }
}

TEST_F(Interop, RefusesABufferThatIsTooSmallAndLeavesItUnmapped) {
    Job job(Contents::Matte);
    const auto device = open_tuned("");
    job.start_on(*device);
    resize_buffer(10);
    const auto shared = share_gl_buffer(*device, buffer_);
    // A driver may round a buffer's size up to whole pages.
    job.frame.region = {0, 0, 400, 400};
    device->begin_frame(job.frame);
    EXPECT_THROW(shared->resolve(), DeviceError);

    job.frame.region = {9, 9, 5, 2};
    job.film_from(*device);
    shared->resolve();
    EXPECT_TRUE(buffer_shows(*device, 10));
}

}  // namespace
}  // namespace glint::test
