// Shading for camera paths that are weighed against light paths. Frames without those keep their leaner kernels.
#include "kernels/gpu/shading.h"

namespace glint::gpu {
namespace {

template <ShadeKind Kind, int Blocks>
GLINT_KERNEL(Blocks)
shade_and_weigh(GLINT_WAVE wave) {
    shade_queued<Kind>(wave, wave.stage());
}

}  // namespace

GLINT_ENTRY(WeighMiss, shade_and_weigh<ShadeKind::Miss, 5>)
GLINT_ENTRY(WeighMedium, shade_and_weigh<ShadeKind::Medium, 4>)
GLINT_ENTRY(WeighMatte, shade_and_weigh<ShadeKind::Matte, 4>)
GLINT_ENTRY(WeighClassic, shade_and_weigh<ShadeKind::Classic, 3>)
GLINT_ENTRY(WeighLayered, shade_and_weigh<ShadeKind::Layered, 3>)
GLINT_ENTRY(WeighGeneral, shade_and_weigh<ShadeKind::General, 2>)

}  // namespace glint::gpu
