// Moves path state between registers and its arrays, 16 bytes at a time.
#pragma once

#include "kernels/gpu/vendor.h"

namespace glint::gpu {

GLINT_DEVICE Ray load(const RayArrays& rays, uint32_t index) {
    const RayOrigin from = load_streaming(rays.origins + index);
    const RayDirection along = load_streaming(rays.directions + index);
    return {from.origin, from.t_max, along.direction, along.seed};
}

GLINT_DEVICE void store(const RayArrays& rays, uint32_t index, const Ray& ray) {
    store_streaming(rays.origins + index, {ray.origin, ray.t_max});
    store_streaming(rays.directions + index, {ray.direction, ray.seed});
}

/// Reads the first `Count` columns, and leaves the rest of `value` alone.
template <uint32_t Count = 0, class T>
GLINT_DEVICE void load_into(T& value, const Columns<T>& arrays, uint32_t index) {
    Column columns[Count != 0 ? Count : Columns<T>::kCount];
    for (uint32_t i = 0; i < sizeof(columns) / sizeof(Column); ++i)
        columns[i] = load_streaming(arrays.columns[i] + index);
    memcpy(&value, columns, sizeof(columns));
}

template <class T>
GLINT_DEVICE void store(const Columns<T>& arrays, uint32_t index, const T& value) {
    Column columns[Columns<T>::kCount];
    memcpy(columns, &value, sizeof(value));
    for (uint32_t i = 0; i < Columns<T>::kCount; ++i) store_streaming(arrays.columns[i] + index, columns[i]);
}

GLINT_DEVICE MediumStack load_media(const MediumArrays& arrays, uint32_t index, const Ray& ray) {
    MediumStack media{};
    if (carries_media(ray)) load_into(media, arrays, index);
    return media;
}

GLINT_DEVICE PathState load(const PathArrays& paths, uint32_t index) {
    return {load(paths.rays, index), load_streaming(paths.weights + index), load_streaming(paths.progress + index),
            load_streaming(paths.keys + index), load_streaming(paths.memories + index)};
}

GLINT_DEVICE void store(const PathArrays& paths, uint32_t index, const PathState& path) {
    store(paths.rays, index, path.ray);
    store_streaming(paths.weights + index, path.weight);
    store_streaming(paths.progress + index, path.progress);
    store_streaming(paths.keys + index, path.key);
    store_streaming(paths.memories + index, path.memory);
}

GLINT_DEVICE Hit load(const HitArrays& hits, uint32_t index) {
    const HitPoint point = load_streaming(hits.points + index);
    return {point.t, point.uv, point.primitive, load_streaming(hits.objects + index)};
}

GLINT_DEVICE void store(const HitArrays& hits, uint32_t index, const Hit& hit) {
    store_streaming(hits.points + index, {hit.t, hit.uv, hit.primitive});
    store_streaming(hits.objects + index, hit.object);
}

GLINT_DEVICE ShadowRay load(const ShadowArrays& shadows, uint32_t index) {
    return {load(shadows.rays, index), load_streaming(shadows.payloads + index)};
}

GLINT_DEVICE void store(const ShadowArrays& shadows, uint32_t index, const ShadowRay& shadow, uint32_t slot) {
    store(shadows.rays, index, shadow.ray);
    store_streaming(shadows.payloads + index, shadow.payload);
    store_streaming(shadows.slots + index, slot);
}

GLINT_DEVICE const PathArrays& current_paths(const Wave& wave) { return wave.paths[wave.control->side]; }
GLINT_DEVICE const PathArrays& surviving_paths(const Wave& wave) { return wave.paths[wave.control->side ^ 1]; }

}  // namespace glint::gpu
