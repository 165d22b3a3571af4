#pragma once

#include "kernels/materials/lobe.h"

namespace glint {

/// A lobe with a normal and tangent of its own. It only reflects, and only above both horizons.
template <class Lobe>
struct Tilted {
    Lobe lobe;
    Frame frame;

    GLINT_HD LobeValue eval(Vec3 wo, Vec3 wi) const {
        return wi.z > 0 ? lobe.eval(frame.to_local(wo), frame.to_local(wi)) : LobeValue{};
    }

    GLINT_HD LobeValue singular(Vec3 wo, Vec3 wi) const {
        return wi.z > 0 ? lobe.singular(frame.to_local(wo), frame.to_local(wi)) : LobeValue{};
    }

    GLINT_HD LobeSample sample(Vec3 wo, Vec3 u) const {
        LobeSample result = lobe.sample(frame.to_local(wo), u);
        result.wi = frame.to_world(result.wi);
        return result.wi.z > 0 ? result : absorbed();
    }
};

}  // namespace glint
