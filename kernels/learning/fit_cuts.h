// Cutting a cell in four, so that each part gets about a quarter of its vertices.
#pragma once

#include "kernels/learning/sums.h"

namespace glint {

/// One coordinate of the vertices that a cell kept, in rising order.
struct SortedCoordinates {
    float values[CellSums::kPoints];
    uint32_t count = 0;

    GLINT_HD SortedCoordinates(const CellSums& sums, uint32_t axis) {
        GLINT_NO_UNROLL
        for (const auto& point : sums.points) {
            if (point[axis].empty()) continue;
            const float value = point[axis].value();
            uint32_t place = count++;
            for (; place > 0 && values[place - 1] > value; --place) values[place] = values[place - 1];
            values[place] = value;
        }
    }

    /// Without the outer eighths, which may lie at the horizon.
    GLINT_HD float spread() const { return values[count - 1 - count / 8] - values[count / 8]; }

    /// In the widest gap near that quarter, since a cut through a wall would leave rounding to choose the side.
    GLINT_HD float cut(uint32_t quarter) const {
        const int middle = int(count * quarter / 4), reach = int(count / 10);
        float widest = -1, at = values[0];
        for (int i = max(middle - reach, 1); i <= min(middle + reach, int(count) - 1); ++i) {
            const float gap = values[i] - values[i - 1];
            if (!(gap > widest)) continue;
            widest = gap;
            at = values[i - 1] + 0.5F * gap;
        }
        return at;
    }
};

GLINT_HD CellCuts choose_cuts(const CellSums& sums) {
    CellCuts cuts{};
    float best = 0, size = 0;
    GLINT_NO_UNROLL
    for (uint32_t axis = 0; axis < 6; ++axis) {
        const SortedCoordinates along(sums, axis);
        if (along.count == 0) break;
        if (axis < 3) size = max(size, along.spread());
        // The two sides of a wall are a little more unlike than the cell's two ends.
        const float spread = along.spread() * (axis < 3 ? 1 : 0.6F * size);
        if (!(spread > best)) continue;
        best = spread;
        cuts = {{along.cut(1), along.cut(2), along.cut(3)}, axis};
    }
    return cuts;
}

/// Gives a child's guide its pivot and radius, from the kept vertices that fall in it.
GLINT_HD void place_child(const CellSums& sums, const CellCuts& cuts, uint32_t child, Guide& guide) {
    const auto for_each_position = [&](auto body) {
        GLINT_NO_UNROLL
        for (const auto& point : sums.points) {
            const float along = point[cuts.axis].value();
            if (!point[0].empty() &&
                uint32_t(along > cuts.at[0]) + uint32_t(along > cuts.at[1]) + uint32_t(along > cuts.at[2]) == child)
                body(Vec3{point[0].value(), point[1].value(), point[2].value()});
        }
    };
    float count = 0, radius = 0;
    Vec3 pivot{};
    for_each_position([&](Vec3 position) { pivot += (position - pivot) / ++count; });
    if (count < 2) return;
    for_each_position([&](Vec3 position) { radius += length(position - pivot) / (count - 1); });
    if (!(radius > 1e-30F && is_finite(radius))) return;
    guide.pivot = pivot;
    guide.radius = radius;
}

}  // namespace glint
