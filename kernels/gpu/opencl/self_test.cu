// Is run as an OpenCL device opens. It leaves its checksum in `totals.closest`, and its errors in `totals.shadow`.
#include "kernels/gpu/opencl/self_test.h"
#include "kernels/gpu/short_stack.h"
#include "kernels/gpu/warp.h"

namespace glint::gpu {
namespace {

GLINT_DEVICE bool stack_works(const Wave& wave) {
    StackOverflow overflow;
    ShortStack stack(wave, overflow);
    for (uint32_t depth = 0; depth < hash(thread_index()) % kTraversalStackSize; ++depth)
        stack.push({depth, thread_index()});
    bool works = vote(true) != 0;
    while (stack.size() != 0) {
        const WorkGroup group = stack.pop();
        works = works && group.index == stack.size() && group.bits == thread_index();
    }
    return works;
}

GLINT_DEVICE bool warp_works() {
    const uint32_t first = thread_index() - lane_index(), other = hash(first, lane_index()) % warp_size();
    LaneMask votes = 0;
    uint32_t total = 0;
    for (uint32_t lane = 0; lane < warp_size(); ++lane) {
        votes |= LaneMask{hash(first + lane) & 1} << lane;
        total += lane <= lane_index() ? hash(first + lane) & 3 : 0;
    }
    const bool voted = vote((hash(thread_index()) & 1) != 0) == votes;
    const bool shuffled = from_lane(other, thread_index()) == first + other;
    return running_total(hash(thread_index()) & 3) == total && voted && shuffled;
}

/// As the kernels do, lanes fetch work when they fall idle, and finish it at different steps.
GLINT_DEVICE uint32_t sum_of_fetched(Counter& next) {
    uint32_t sum = 0, number = 0, steps_left = 0;
    for (bool more = true;;) {
        if (more) {
            const Ticket ticket = take_ticket(next, steps_left == 0);
            more = ticket.end < kSelfTestNumbers;
            if (steps_left == 0 && ticket.index < kSelfTestNumbers) {
                number = ticket.index;
                steps_left = 1 + hash(number) % 5;
            }
        }
        if (vote(steps_left != 0) == 0) return sum;
        if (steps_left == 0) continue;
        if (--steps_left == 0) sum += arithmetic_checksum(number);
    }
}

GLINT_KERNEL() self_test(GLINT_WAVE wave) {
    Control& control = *wave.control;
    const bool stacked = stack_works(wave);
    add_to_total(control.totals.shadow, warp_works() && stacked && wave.film == nullptr ? 0 : 1);
    add_to_total(control.totals.closest, sum_of_fetched(control.next_slot));
}

}  // namespace

GLINT_ENTRY(SelfTest, self_test)

}  // namespace glint::gpu
