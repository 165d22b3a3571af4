// Where within a group of lights a cell aims. The two numbers that pick a lamp and a point on it, or a part of the sky
// or of a window, are drawn more often from the zones of their square that brought light.
//
// MIS weights are those of the plain numbers. They still add up to 1, and a scattered ray need not know its zone.
#pragma once

#include "kernels/math/approximate.h"
#include "kernels/math/vector.h"

namespace glint {

/// Cuts [0, 1) in four.
struct QuarterCuts {
    float at[3];
};

struct alignas(16) LightFocus {
    static constexpr uint32_t kSide = 4, kZones = kSide * kSide;

    QuarterCuts columns, rows[kSide];
    float padding;
};

GLINT_HD uint32_t zone_of(Vec2 numbers) {
    return LightFocus::kSide * uint32_t(numbers.x * LightFocus::kSide) + uint32_t(numbers.y * LightFocus::kSide);
}

struct Quartered {
    float number, density;
    uint32_t quarter;
};

/// Takes each of the four parts to its quarter.
GLINT_HD Quartered quartered(const QuarterCuts& cuts, float u) {
    const uint32_t quarter = uint32_t(u >= cuts.at[0]) + uint32_t(u >= cuts.at[1]) + uint32_t(u >= cuts.at[2]);
    const float low = one_of(quarter, 0, cuts.at[0], cuts.at[1], cuts.at[2]);
    const float width = one_of(quarter, cuts.at[0], cuts.at[1], cuts.at[2], 1) - low;
    return {min(0.25F * (float(int(quarter)) + quotient(u - low, width)), kBelowOne), 4 * width, quarter};
}

struct Focused {
    Vec2 numbers;
    float density;
};

GLINT_HD Focused focused(const LightFocus& focus, Vec2 u) {
    Quartered x = quartered(focus.columns, u.x);
    const auto cut = [&](int i) {
        return one_of(x.quarter, focus.rows[0].at[i], focus.rows[1].at[i], focus.rows[2].at[i], focus.rows[3].at[i]);
    };
    Quartered y = quartered({{cut(0), cut(1), cut(2)}}, u.y);
    return {{x.number, y.number}, x.density * y.density};
}

/// `shares` are in the order of `zone_of`.
GLINT_HD LightFocus focus_with(const float (&shares)[LightFocus::kZones]) {
    const auto cuts = [](float a, float b, float c, float d) {
        const float total = (a + b) + (c + d);
        return QuarterCuts{{a / total, (a + b) / total, (a + b + c) / total}};
    };
    LightFocus focus{};
    float columns[LightFocus::kSide];
    for (uint32_t x = 0; x < LightFocus::kSide; ++x) {
        const float* column = shares + size_t{LightFocus::kSide} * x;
        focus.rows[x] = cuts(column[0], column[1], column[2], column[3]);
        columns[x] = (column[0] + column[1]) + (column[2] + column[3]);
    }
    focus.columns = cuts(columns[0], columns[1], columns[2], columns[3]);
    return focus;
}

}  // namespace glint
