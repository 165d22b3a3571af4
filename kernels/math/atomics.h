// Atomic operations on integers in a device's main memory, which order nothing else. Each gives the value from before.
#pragma once

#include "kernels/math/portable.h"

namespace glint {

#if defined(__CUDA_ARCH__)

template <class T>
GLINT_HD T atomic_add(T& word, T value) {
    return atomicAdd(&word, value);
}

template <class T>
GLINT_HD T atomic_exchange(T& word, T value) {
    return atomicExch(&word, value);
}

GLINT_HD unsigned long long atomic_max(unsigned long long& word, unsigned long long value) {
    return atomicMax(&word, value);
}

#elif defined(__SPIRV__)

template <class T>
GLINT_HD T atomic_add(T& word, T value) {
    return __spirv_AtomicIAdd(spirv::global_word(word), spirv::kDevice, spirv::kRelaxed, spirv::word(value));
}

template <class T>
GLINT_HD T atomic_exchange(T& word, T value) {
    return __spirv_AtomicExchange(spirv::global_word(word), spirv::kDevice, spirv::kRelaxed, spirv::word(value));
}

GLINT_HD unsigned long long atomic_max(unsigned long long& word, unsigned long long value) {
    return __spirv_AtomicUMax(spirv::global_word(word), spirv::kDevice, spirv::kRelaxed, spirv::word(value));
}

#else

template <class T>
GLINT_HD T atomic_add(T& word, T value) {
    return __atomic_fetch_add(&word, value, __ATOMIC_RELAXED);
}

template <class T>
GLINT_HD T atomic_exchange(T& word, T value) {
    return __atomic_exchange_n(&word, value, __ATOMIC_RELAXED);
}

GLINT_HD unsigned long long atomic_max(unsigned long long& word, unsigned long long value) {
    unsigned long long held = __atomic_load_n(&word, __ATOMIC_RELAXED);
    while (held < value &&
           !__atomic_compare_exchange_n(&word, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return held;
}

#endif

}  // namespace glint
