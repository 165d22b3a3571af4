// SPIR-V's instructions, by the names under which LLVM knows them, and the functions of support.cpp.
#pragma once

// Everything from here on is device code. HIP is only a way to have C++20 with generic pointers: no HIP header is used.
#pragma clang force_cuda_host_device begin

#define GLINT_PURE __attribute__((const))
#define GLINT_GLOBAL __attribute__((address_space(1)))
#define GLINT_LOCAL __attribute__((address_space(3)))

namespace glint::spirv {

inline constexpr int kDevice = 1, kWorkgroup = 2, kSubgroup = 3;
inline constexpr int kRelaxed = 0, kAcquireRelease = 0x8, kCrossWorkgroupMemory = 0x200;

using Ballot = unsigned __attribute__((ext_vector_type(4)));

/// OpenCL has no `long long`.
inline unsigned word(unsigned value) { return value; }
inline unsigned long word(unsigned long long value) { return value; }

template <class T>
auto global_word(T& held) {
    return (GLINT_GLOBAL decltype(word(held))*)&held;
}

}  // namespace glint::spirv

GLINT_PURE float __spirv_ocl_acos(float);
GLINT_PURE float __spirv_ocl_atan2(float, float);
GLINT_PURE float __spirv_ocl_cos(float);
GLINT_PURE float __spirv_ocl_exp(float);
GLINT_PURE float __spirv_ocl_fma(float, float, float);
GLINT_PURE float __spirv_ocl_log(float);
GLINT_PURE float __spirv_ocl_pow(float, float);
GLINT_PURE float __spirv_ocl_rint(float);
GLINT_PURE float __spirv_ocl_sin(float);
GLINT_PURE float __spirv_ocl_sqrt(float);

unsigned __spirv_AtomicIAdd(GLINT_GLOBAL unsigned*, int scope, int semantics, unsigned);
unsigned long __spirv_AtomicIAdd(GLINT_GLOBAL unsigned long*, int scope, int semantics, unsigned long);
unsigned __spirv_AtomicExchange(GLINT_GLOBAL unsigned*, int scope, int semantics, unsigned);
unsigned long __spirv_AtomicExchange(GLINT_GLOBAL unsigned long*, int scope, int semantics, unsigned long);
unsigned long __spirv_AtomicUMax(GLINT_GLOBAL unsigned long*, int scope, int semantics, unsigned long);

GLINT_PURE unsigned long __spirv_BuiltInLocalInvocationId(int axis);
GLINT_PURE unsigned long __spirv_BuiltInWorkgroupId(int axis);
GLINT_PURE unsigned long __spirv_BuiltInNumWorkgroups(int axis);
GLINT_PURE unsigned __spirv_BuiltInSubgroupMaxSize();
GLINT_PURE unsigned __spirv_BuiltInSubgroupId();
GLINT_PURE unsigned __spirv_BuiltInSubgroupLocalInvocationId();

void __spirv_ControlBarrier(int execution, int memory, int semantics);
glint::spirv::Ballot __spirv_GroupNonUniformBallot(int scope, bool);
unsigned __spirv_GroupNonUniformShuffle(int scope, unsigned value, unsigned lane);

extern "C" {
GLINT_PURE float glint_rough_quotient(float a, float b);
GLINT_PURE float glint_exact_quotient(float a, float b);
GLINT_PURE float glint_exact_root(float x);

GLINT_PURE unsigned glint_warp_size();
GLINT_PURE unsigned glint_lane_index();
GLINT_PURE unsigned glint_thread_in_block();
unsigned long glint_vote(bool yes);
unsigned glint_from_lane(unsigned lane, unsigned value);
}
