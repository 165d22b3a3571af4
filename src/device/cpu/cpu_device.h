#pragma once

#include "device/cpu/vector_set.h"
#include "device/device.h"
#include "kernels/geometry/ray.h"

namespace glint {

inline Accelerator faster_accelerator() {
    return widest_vector_set() == VectorSet::None ? Accelerator::Embree : Accelerator::Glint;
}

struct CpuOptions {
    unsigned threads = 0;  ///< 0 for all cores.
    Accelerator accelerator = faster_accelerator();
    VectorSet vectors = widest_vector_set();  ///< At most the widest.
};

std::unique_ptr<Device> open_cpu_device(const CpuOptions& options = {});

/// The first surface along a ray, for selecting and focusing. The scene must have its BVH.
Hit pick(const CompiledScene& scene, const Ray& ray);

}  // namespace glint
