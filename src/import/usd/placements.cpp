#include "import/usd/placements.h"

#include "base/free_memory.h"
#include "scene/limits.h"

namespace glint::usd {
namespace {

AffineD affine_of(const Matrix& m) {
    return {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

class Placer {
public:
    Placer(const Stage& stage, const std::string& place) : prims_(stage.prims), counts_(stage.prims.size()) {
        for (auto index = uint32_t(prims_.size()); index-- > 0;) {
            const Prim& prim = prims_[index];
            const uint64_t below = count_between(index + 1, prim.end);
            const bool matters = below > 0 || prim.geometry != kAbsent || prim.is_light || prim.type == "Camera";
            check_limit(place, below, kMaxObjects, "prims, with instances expanded,");
            counts_[index] = matters ? (below + 1) * (prim.repeats == kAbsent ? 1 : prim.repeats) : 0;
            check_limit(place, counts_[index], kMaxObjects, "prims, with instances expanded,");
        }
        const uint64_t total = count_between(0, uint32_t(prims_.size()));
        check_limit(place, total, kMaxObjects, "prims, with instances expanded,");
        check_room(place, total, "prims, with instances expanded,", sizeof(Placement));
        placements.reserve(total);
    }

    /// `base` is what a prim that ignores its parents is placed in.
    void add_between(uint32_t first, uint32_t end, const Placement& parent, uint32_t parent_index,
                     const AffineD& base) {
        for (uint32_t index = first; index < end; index = prims_[index].end) {
            const Prim& prim = prims_[index];
            if (counts_[index] == 0) continue;
            if (prim.repeats == kAbsent) {
                add(index, parent, parent_index, base);
                continue;
            }
            for (uint32_t copy = 0; copy < prim.repeats; ++copy) {
                Placement instance = parent;
                instance.visible &= copy < prim.copies.size();
                if (copy < prim.copies.size()) instance.to_world = parent.to_world * affine_of(prim.copies[copy]);
                add(index, instance, parent_index, instance.to_world);
            }
        }
    }

    std::vector<Placement> placements;

private:
    uint64_t count_between(uint32_t first, uint32_t end) const {
        uint64_t count = 0;
        for (uint32_t index = first; index < end; index = prims_[index].end) count += counts_[index];
        return count;
    }

    void add(uint32_t index, const Placement& parent, uint32_t parent_index, const AffineD& base) {
        const Prim& prim = prims_[index];
        const Placement own{index, parent_index,
                            (prim.ignores_parent ? base : parent.to_world) * affine_of(prim.transform),
                            parent.visible && prim.visible, parent.varies || prim.varies};
        placements.push_back(own);
        add_between(index + 1, prim.end, own, uint32_t(placements.size() - 1), base);
    }

    const std::vector<Prim>& prims_;
    std::vector<uint64_t> counts_;  ///< Of the placements that each prim and its descendants get under one parent.
};

}  // namespace

std::vector<Placement> place_prims(const Stage& stage, const std::string& place) {
    const double unit = stage.metres_per_unit;
    const AffineD root = stage.z_up ? AffineD{{unit, 0, 0}, {0, 0, -unit}, {0, unit, 0}}
                                    : AffineD{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}};
    Placer placer(stage, place);
    placer.add_between(0, uint32_t(stage.prims.size()), {kNone, kNone, root, true, false}, kNone, root);
    return std::move(placer.placements);
}

}  // namespace glint::usd
