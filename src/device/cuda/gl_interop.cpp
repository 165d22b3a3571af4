// Resolves a device's film straight into a GL buffer.
#include <GL/gl.h>
#include <cuda_gl_interop.h>

#include <algorithm>

#include "device/cuda/cuda_backend.h"
#include "device/cuda/cuda_queue.h"
#include "device/gpu/gpu_device.h"

namespace glint {
namespace {

using namespace cuda;

void require_gl_on(const CudaQueue& queue) {
    std::array<int, 16> indices{};
    unsigned count = 0;
    const cudaError_t error = cudaGLGetDevices(&count, indices.data(), unsigned(indices.size()), cudaGLDeviceListAll);
    try {
        check(error, "find the GPU that draws the window");
    } catch (const StickyDeviceError&) {
        throw;
    } catch (const DeviceError& failure) {
        // Drivers differ in which error they give for another maker's context.
        throw ForeignWindowError(error == cudaErrorNoDevice ? "the window is not drawn by a CUDA device"
                                                            : failure.what());
    }
    const auto end = indices.begin() + std::min<size_t>(count, indices.size());
    if (std::find(indices.begin(), end, queue.index()) == end) {
        throw DeviceError("the window is drawn by another GPU than " + queue.info().id);
    }
}

class RegisteredBuffer final : public SharedGlBuffer {
public:
    RegisteredBuffer(GpuDevice& device, CudaQueue& queue, unsigned gl_buffer) : device_(device), queue_(queue) {
        device.perform("share a GL buffer", [&] {
            require_gl_on(queue);
            cudaGraphicsResource_t resource = nullptr;
            check(cudaGraphicsGLRegisterBuffer(&resource, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                  "share a GL buffer");
            resource_.reset(resource);
        });
    }

    ~RegisteredBuffer() override { tolerate(cudaSetDevice(queue_.index())); }

    void resolve() override {
        device_.perform("resolve into a GL buffer", [&] {
            cudaGraphicsResource_t resource = resource_.get();
            check(cudaGraphicsMapResources(1, &resource, queue_.stream()), "map a GL buffer");
            try {
                // The address may differ after every map.
                void* pixels = nullptr;
                size_t bytes = 0;
                check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource), "find a mapped GL buffer");
                device_.enqueue_resolve(static_cast<PreviewPixel*>(pixels), bytes);
            } catch (...) {
                tolerate(cudaGraphicsUnmapResources(1, &resource, queue_.stream()));
                throw;
            }
            check(cudaGraphicsUnmapResources(1, &resource, queue_.stream()), "unmap a GL buffer");
        });
    }

private:
    GpuDevice& device_;
    CudaQueue& queue_;
    Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace

std::unique_ptr<SharedGlBuffer> share_gl_buffer(Device& device, unsigned gl_buffer) {
    auto* gpu = dynamic_cast<GpuDevice*>(&device);
    auto* queue = gpu != nullptr ? dynamic_cast<CudaQueue*>(&gpu->queue()) : nullptr;
    if (queue == nullptr) throw DeviceError(device.id() + " is not a single CUDA device");
    return std::make_unique<RegisteredBuffer>(*gpu, *queue, gl_buffer);
}

}  // namespace glint
