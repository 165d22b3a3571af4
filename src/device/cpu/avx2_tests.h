// The box and triangle tests of kernels/geometry in vector registers.
#pragma once

#include <immintrin.h>

#include <array>

#include "device/cpu/vector_set.h"
#include "kernels/geometry/wide_bvh.h"

namespace glint::avx2 {

inline constexpr uint32_t kLanes = 8;

template <class T, size_t Size>
constexpr std::array<T, Size> tabulate(auto entry) {
    std::array<T, Size> table{};
    for (uint32_t i = 0; i < Size; ++i) table[i] = entry(i);
    return table;
}

/// The bits of a node's contents that each set of slots covers.
inline constexpr auto kSlotSetBits = tabulate<uint32_t, 256>([](uint32_t set) {
    uint32_t bits = 0;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) bits |= (set >> slot & 1) * slot_bits(slot);
    return bits;
});

/// `in_visiting_order` by 256 * octant + set of slots.
inline constexpr auto kVisitingOrder = tabulate<uint8_t, 2048>(
    [](uint32_t i) { return uint8_t(in_visiting_order(i << kChildShift, i / 256) >> kChildShift); });

/// The positions of a byte's set bits, a byte each.
inline constexpr auto kBitPositions = tabulate<uint64_t, 256>([](uint32_t set) {
    uint64_t positions = 0;
    for (uint32_t bit = 8; bit-- > 0;) positions = set >> bit & 1 ? positions << 8 | bit : positions;
    return positions;
});

/// Appends `base` plus the position of each set bit of a byte. Writes eight entries, whatever it keeps.
GLINT_AVX2 inline void append_positions(uint16_t*& end, uint32_t byte, uint32_t base) {
    const __m128i positions = _mm_cvtepu8_epi16(_mm_cvtsi64_si128(int64_t(kBitPositions[byte])));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(end), _mm_add_epi16(positions, _mm_set1_epi16(int16_t(base))));
    end += count_set_bits(byte);
}

/// What `make_tree_ray` gives, laid out for the tests below, and the nearest hit so far.
struct alignas(32) VectorRay {
    __m128 origin, inverse_direction;
    __m128 cycled_origin;  ///< And t per unit.
    Vec2 slope;
    Hit hit;
    std::array<uint8_t, 4> rows;  ///< Byte offsets in a BvhTriangle, in the shear's order.
    struct Octant {
        uint8_t near_planes[3], far_planes[3];  ///< Byte offsets in SlotPlanes.
        uint16_t bits;
    } octant;

    GLINT_AVX2 static const Octant& octant_of(__m128 direction) {
        static constexpr auto kOctants = tabulate<Octant, 8>([](uint32_t bits) {
            Octant planes{{}, {}, uint16_t(bits)};
            for (int axis = 0; axis < 3; ++axis)
                (bits >> axis & 1 ? planes.far_planes : planes.near_planes)[axis] = offsetof(SlotPlanes, high);
            return planes;
        });
        return kOctants[~_mm_movemask_ps(direction) & 7];
    }

    GLINT_AVX2 void aim(Vec3 from, Vec3 toward) {
        static constexpr std::array<uint8_t, 4> kRows[3] = {{16, 32, 0, 0}, {32, 0, 16, 16}, {0, 16, 32, 32}};
        alignas(16) static constexpr int kCycles[3][4] = {{1, 2, 0, 0}, {2, 0, 1, 1}, {0, 1, 2, 2}};

        const __m128 sign = _mm_set1_ps(-0.0F);
        const __m128 direction = _mm_setr_ps(toward.x, toward.y, toward.z, toward.z);
        const __m128 size = _mm_andnot_ps(sign, direction);
        const __m128 largest = _mm_max_ps(_mm_max_ps(size, _mm_permute_ps(size, _MM_SHUFFLE(0, 0, 2, 1))),
                                          _mm_permute_ps(size, _MM_SHUFFLE(1, 1, 0, 2)));
        const uint32_t axis = highest_set_bit(uint32_t((_mm_movemask_ps(_mm_cmpeq_ps(size, largest)) & 7) | 1));
        const __m128i cycle = _mm_load_si128(reinterpret_cast<const __m128i*>(kCycles[axis]));
        origin = _mm_setr_ps(from.x, from.y, from.z, 1);
        inverse_direction = 1 / _mm_or_ps(_mm_max_ps(size, largest * kLeastDirection), _mm_and_ps(sign, direction));
        const __m128 t_per_unit = _mm_permute_ps(_mm_permutevar_ps(inverse_direction, cycle), 0xff);
        const __m128 slopes = _mm_permutevar_ps(direction, cycle) * t_per_unit;
        cycled_origin = _mm_blend_ps(_mm_permutevar_ps(origin, cycle), t_per_unit, 0b1000);
        slope = {slopes[0], slopes[1]};
        rows = kRows[axis];
        octant = octant_of(direction);
    }
};

/// Four floats, in both halves.
GLINT_AVX2 inline __m256 load_twice(const void* floats) {
    return _mm256_broadcast_ps(static_cast<const __m128*>(floats));
}

template <int Axis>
GLINT_AVX2 inline __m256 plane_distances(const WideNode& node, const uint8_t* offsets, __m256 step, __m256 start) {
    const auto* bytes = reinterpret_cast<const char*>(&node.planes[Axis]) + offsets[Axis];
    const __m256 planes =
        _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes))));
    return _mm256_fmadd_ps(planes, _mm256_permute_ps(step, Axis * 0x55), _mm256_permute_ps(start, Axis * 0x55));
}

/// The vectors are as in NodeRay, in both halves.
GLINT_AVX2 inline uint32_t intersect_slots(const WideNode& node, const VectorRay::Octant& octant, __m256 step,
                                           __m256 near_start, __m256 far_start, float t_max) {
    const uint8_t* near = octant.near_planes;
    const uint8_t* far = octant.far_planes;
    const __m256 entry =
        _mm256_max_ps(_mm256_max_ps(plane_distances<0>(node, near, step, near_start),
                                    plane_distances<1>(node, near, step, near_start)),
                      _mm256_max_ps(plane_distances<2>(node, near, step, near_start), _mm256_setzero_ps()));
    const __m256 exit = _mm256_min_ps(
        _mm256_min_ps(plane_distances<0>(node, far, step, far_start), plane_distances<1>(node, far, step, far_start)),
        _mm256_min_ps(plane_distances<2>(node, far, step, far_start), _mm256_set1_ps(t_max)));
    return kSlotSetBits[_mm256_movemask_ps(_mm256_cmp_ps(entry, exit * kBoxSlack, _CMP_LE_OQ))] & node.contents;
}

GLINT_AVX2 inline uint32_t intersect_aligned_slots(const WideNode& node, const VectorRay& ray) {
    const __m256i halves = _mm256_broadcastq_epi64(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&node.cell_xy)));
    const __m256 inverse = load_twice(&ray.inverse_direction);
    const __m256 step = _mm256_castsi256_ps(_mm256_unpacklo_epi16(_mm256_setzero_si256(), halves)) * inverse;
    const __m256 start = (load_twice(&node.origin) - load_twice(&ray.origin)) * inverse;
    return intersect_slots(node, ray.octant, step, start, start, ray.hit.t);
}

GLINT_AVX2 inline __m256 twice(Vec3 v) { return _mm256_setr_ps(v.x, v.y, v.z, 0, v.x, v.y, v.z, 0); }
GLINT_AVX2 inline Vec3 first_three(__m128 v) { return {v[0], v[1], v[2]}; }

/// Out of line, to leave the registers to the aligned nodes.
GLINT_AVX2_LOOP inline uint32_t intersect_oriented_slots(const WideNode& node, const WideNode* nodes,
                                                         const VectorRay& ray) {
    NodeRay turned = oriented_node_ray(node, NodeSpace::stored_in(nodes[node.first_child - 1]), first_three(ray.origin),
                                       first_three(ray.inverse_direction), ray.hit.t);
    const __m256 step = twice(turned.step);
    return intersect_slots(node, VectorRay::octant_of(_mm256_castps256_ps128(step)), step, twice(turned.near_start),
                           twice(turned.far_start), turned.t_max);
}

/// Eight records of four floats, as four vectors of eight.
struct Columns {
    __m256 x, y, z, w;

    GLINT_AVX2 Vec3 xyz(uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

GLINT_AVX2 inline Columns load_columns(const auto& address_of) {
    __m256 r[4];
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; ++i) {
        r[i] =
            _mm256_loadu2_m128(static_cast<const float*>(address_of(i + 4)), static_cast<const float*>(address_of(i)));
    }
    const __m256 xy[2] = {_mm256_unpacklo_ps(r[0], r[1]), _mm256_unpacklo_ps(r[2], r[3])};
    const __m256 zw[2] = {_mm256_unpackhi_ps(r[0], r[1]), _mm256_unpackhi_ps(r[2], r[3])};
    return {_mm256_shuffle_ps(xy[0], xy[1], 0x44), _mm256_shuffle_ps(xy[0], xy[1], 0xee),
            _mm256_shuffle_ps(zw[0], zw[1], 0x44), _mm256_shuffle_ps(zw[0], zw[1], 0xee)};
}

struct alignas(32) Crossings {
    float t[kLanes], u[kLanes], v[kLanes];

    Crossing operator[](uint32_t lane) const { return {t[lane], {u[lane], v[lane]}}; }
};

/// Eight rays' values, as VectorRay has them.
struct RayColumns {
    Columns origin;  ///< And t per unit.
    Columns slope;   ///< And the hit's t.
};

/// Gives the lanes whose crossing is ahead, and no farther than the ray's hit.
GLINT_AVX2 inline uint32_t cross_triangles(const Columns (&rows)[3], const RayColumns& rays, Crossings& out) {
    // The compiler turns this into one pass over vectors, so both devices run the same test.
    Crossings found;
    for (uint32_t i = 0; i < kLanes; ++i) {
        Crossing crossing = cross_cycled_triangle(rows[0].xyz(i), rows[1].xyz(i), rows[2].xyz(i), rays.origin.xyz(i),
                                                  {rays.slope.x[i], rays.slope.y[i]}, rays.origin.w[i]);
        found.t[i] = crossing.t;
        found.u[i] = crossing.uv.x;
        found.v[i] = crossing.uv.y;
    }
    const __m256 t = _mm256_load_ps(found.t);
    _mm256_store_ps(out.t, t);
    _mm256_store_ps(out.u, _mm256_load_ps(found.u));
    _mm256_store_ps(out.v, _mm256_load_ps(found.v));
    return _mm256_movemask_ps(
        _mm256_and_ps(_mm256_cmp_ps(t, _mm256_setzero_ps(), _CMP_GT_OQ), _mm256_cmp_ps(t, rays.slope.z, _CMP_LE_OQ)));
}

}  // namespace glint::avx2
