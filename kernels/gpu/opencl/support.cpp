// Linked into each kernel after that has been optimized: once with GLINT_SUB_GROUPS, and once without.
#include "kernels/gpu/opencl/exact.h"

#define GLINT_INLINED __attribute__((always_inline))

struct Divide {
    GLINT_INLINED float operator()(float a, float b) const { return a / b; }
};

extern "C" {

GLINT_INLINED float glint_rough_quotient(float a, float b) { return a / b; }

// The build turns every division in the kernels into a call of this.
GLINT_INLINED float glint_exact_quotient(float a, float b) { return glint::gpu::corrected_quotient(a, b, Divide{}); }
GLINT_INLINED float glint_exact_root(float x) { return glint::gpu::corrected_root(x, __spirv_ocl_sqrt(x), Divide{}); }

// LLVM would make this an instruction that few drivers have, so this file is not optimized.
GLINT_INLINED unsigned glint_reverse_bits(unsigned bits) { return glint::reverse_bits(bits); }

#ifdef GLINT_SUB_GROUPS

using namespace glint::spirv;

GLINT_INLINED unsigned glint_warp_size() { return __spirv_BuiltInSubgroupMaxSize(); }
GLINT_INLINED unsigned glint_lane_index() { return __spirv_BuiltInSubgroupLocalInvocationId(); }

// Which work-items make a sub-group is the driver's choice, so threads are numbered by theirs.
GLINT_INLINED unsigned glint_thread_in_block() {
    return __spirv_BuiltInSubgroupId() * glint_warp_size() + glint_lane_index();
}

// These take whichever lanes are active, so lanes must meet again after a branch, which the self-test checks. Barriers
// would say so, but Intel's runtime for CPUs makes wrong code of the traversal with them.
GLINT_INLINED unsigned long glint_vote(bool yes) {
    const Ballot ballot = __spirv_GroupNonUniformBallot(kSubgroup, yes);
    return glint_warp_size() > 32 ? static_cast<unsigned long>(ballot.y) << 32 | ballot.x : ballot.x;
}

GLINT_INLINED unsigned glint_from_lane(unsigned lane, unsigned value) {
    return __spirv_GroupNonUniformShuffle(kSubgroup, value, lane);
}

#else

GLINT_INLINED unsigned glint_warp_size() { return 1; }
GLINT_INLINED unsigned glint_lane_index() { return 0; }
GLINT_INLINED unsigned glint_thread_in_block() { return unsigned(__spirv_BuiltInLocalInvocationId(0)); }
GLINT_INLINED unsigned long glint_vote(bool yes) { return yes ? 1 : 0; }
GLINT_INLINED unsigned glint_from_lane(unsigned /*lane*/, unsigned value) { return value; }

#endif
}
