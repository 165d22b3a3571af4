// Shading for camera paths that are weighed against light paths. Frames without those keep their leaner kernels.
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/shading.h"

namespace glint::cuda {
namespace {

template <ShadeKind Kind, int Blocks>
__global__ void __launch_bounds__(kBlockSize, Blocks) shade_and_weigh(const __grid_constant__ Wave wave) {
    shade_queued<Kind>(wave, wave.stage());
}

}  // namespace

Kernel<Wave> weighing_kernel(ShadeKind kind) {
    using enum ShadeKind;
    switch (kind) {
        case Miss: return shade_and_weigh<Miss, 5>;
        case Medium: return shade_and_weigh<Medium, 4>;
        case Matte: return shade_and_weigh<Matte, 4>;
        case Classic: return shade_and_weigh<Classic, 3>;
        case Layered: return shade_and_weigh<Layered, 3>;
        default: return shade_and_weigh<General, 2>;
    }
}

}  // namespace glint::cuda
