// What the renderer has learnt of a scene's light, by cells of position and normal. It only decides where samples are
// spent, so nothing in it can change what a picture converges to. docs/transport.md explains the whole.
//
// The cells form a tree in which each has four children that are visited about equally often. Each epoch trains one
// more level and changes none above it. The children of cell i are 4i + 1 to 4i + 4.
#pragma once

#include "kernels/exec/executor.h"
#include "kernels/learning/light_focus.h"
#include "kernels/lights/light_data.h"

namespace glint {

inline constexpr uint32_t kCacheLevels = 7;

GLINT_HD constexpr uint32_t cells_on(uint32_t level) { return 1U << 2 * level; }
GLINT_HD constexpr uint32_t first_cell_on(uint32_t level) { return (cells_on(level) - 1) / 3; }
GLINT_HD constexpr uint32_t parent_of(uint32_t cell) { return (cell - 1) / 4; }

inline constexpr uint32_t kCacheCells = first_cell_on(kCacheLevels);

/// Cuts a cell in four along one axis.
struct alignas(16) CellCuts {
    float at[3];
    uint32_t axis;  ///< Of the position, or from 3 on of the normal.
};

/// How hard to work at a vertex (Rath et al. 2022, "EARS: efficiency-aware Russian roulette and splitting"). The last
/// two are per unit of `pixel_worth`, as the path's first cell gave it.
struct Effort {
    float pixel_worth;  ///< 1 over the brightness of pixels that show this cell; 0 if that is not known.
    float survival;     ///< For each unit of the leaving throughput.
    float shadow;       ///< The chance that a shadow ray is traced, for each unit of the light that it may bring.
};

struct alignas(16) Cell {
    Effort effort;
    float guided_share;  ///< Of the directions, which the cell's Guide draws in place of the BSDF.
    LightPreference lights;
};

/// A bell of directions about a place from which light comes.
struct GuideLobe {
    Vec3 axis;               ///< As seen from the guide's pivot.
    float inverse_distance;  ///< From there; 0 for the sky.
    float sharpness;
    float weight;
};

struct alignas(16) Guide {
    static constexpr uint32_t kLobes = 4;

    GuideLobe lobes[kLobes];  ///< The weights add up to 1, or to 0 if no light was found.
    Vec3 pivot;               ///< The middle of the cell.
    float radius;             ///< Of the cell, roughly.
};

/// The shares of guided directions among which a cell chooses.
inline constexpr uint32_t kGuidedShares = 4;
GLINT_HD float guided_share_number(uint32_t index) { return 0.28F * float(index); }

/// What a cell hands down to its children, to be weighed against what they see for themselves.
struct Heritage {
    float onward_square;           ///< The mean square of the light along the next ray, over the image's.
    float cost;                    ///< Of what follows a vertex, in vertices.
    float visibility;              ///< Of light samples.
    float moments[kGuidedShares];  ///< The second moment that each guided share would give, for each vertex.
    float brightness;              ///< Of pixels that show it.
    /// The mean square of what a light sample brings, over what its group promised.
    float yield_squares[LightOdds::kGroups][LightFocus::kZones];
};

struct Cache {
    CellCuts cuts[kCacheCells];
    Cell cells[kCacheCells];
    Guide guides[kCacheCells];
    LightFocus focuses[kCacheCells][LightOdds::kGroups];
    Heritage heritage[kCacheCells];
};

struct CacheView {
    const Cache* cache;  ///< Null while nothing is known.
    uint32_t level;      ///< The one that paths read.
    Cell unlearnt;       ///< Stands for the cell kNone.

    GLINT_HD const Cell& cell(uint32_t index) const { return index == kNone ? unlearnt : cache->cells[index]; }
};

/// Which quarter of a cell holds a point.
GLINT_HD uint32_t quarter_at(const CellCuts& cuts, Vec3 position, Vec3 normal) {
    const float along = cuts.axis & 4 ? (cuts.axis & 1 ? normal.z : normal.y)
                                      : one_of(cuts.axis, position.x, position.y, position.z, normal.x);
    return uint32_t(along > cuts.at[0]) + uint32_t(along > cuts.at[1]) + uint32_t(along > cuts.at[2]);
}

/// A Point has a position and a normal.
template <class Point, class Paths>
GLINT_HD Each<Paths, uint32_t> find_cells(Paths paths, const Cache* cache, uint32_t level,
                                          const Each<Paths, Point>& point) {
    auto cell = fill(paths, 0U);
    GLINT_NO_UNROLL
    for (; level > 0; --level) {
        update(
            cell, paths,
            [](uint32_t parent, const CellCuts& cuts, const Point& at) {
                return 4 * parent + 1 + quarter_at(cuts, at.position, at.normal);
            },
            cell,
            gather(paths, [](const Cache* in, uint32_t parent) { return in->cuts + parent; }, cache, cell), point);
    }
    return cell;
}

}  // namespace glint
