#pragma once

#include <memory>
#include <span>
#include <string>

#include "compile/compiled_scene.h"
#include "device/cpu/vector_set.h"
#include "kernels/geometry/ray.h"

namespace glint {

/// The most neighbouring pixels that are queued together.
inline constexpr uint32_t kPacketSize = 16;

/// Traces rays on the CPU, many to a call. Any number of threads may trace at once.
class BatchTracer {
public:
    virtual ~BatchTracer() = default;

    virtual std::string name() const = 0;
    /// Call after each update of the scene.
    virtual void update(const CompiledScene& scene) = 0;
    /// Gives it the scene of the last update as one frame sees it. No thread may be tracing.
    virtual void set_view(const SceneView& view) = 0;
    /// Beyond the scene's own arrays.
    virtual size_t memory_bytes() const = 0;

    virtual void closest(std::span<const Ray> rays, Hit* hits) const = 0;
    virtual void occluded(std::span<const Ray> rays, bool* blocked) const = 0;
};

std::unique_ptr<BatchTracer> make_embree_tracer();

/// Traces the scene's own BVH. The hits are the same with any vectors.
std::unique_ptr<BatchTracer> make_glint_tracer(VectorSet vectors = widest_vector_set());

}  // namespace glint
