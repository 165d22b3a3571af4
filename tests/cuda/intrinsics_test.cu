// Runs each intrinsic and each function with a device-only branch in a kernel, and compares it with the host's answer.
#include <gtest/gtest.h>

#include <random>

#include "device/cuda/cuda_queue.h"
#include "device/gpu/buffer.h"
#include "gpu/fixtures.h"
#include "kernels/gpu/short_stack.h"
#include "kernels/gpu/warp.h"
#include "kernels/math/approximate.h"

namespace glint::cuda {
namespace {

constexpr uint32_t kWarpSize = 32;
constexpr uint32_t kBlocks = 5, kThreads = kBlocks * kBlockSize, kSharedEntries = 3;

struct alignas(16) Input {
    uint32_t bits;
    float a, b, c;
};

struct Arithmetic {
    uint32_t set_bits, highest_bit, reversed, round_trip;
    float unfused, uncontracted, quotient, root, plane, entry, exit;

    bool operator==(const Arithmetic&) const = default;
};

struct Output {
    Input copy;
    Arithmetic arithmetic;
    Vec3 rough_inverse;
    Vec4 approximations;
    uint32_t lanes_below, vote, stack_errors, running_total, first_lane_above;
    Ticket ticket;
};

struct Memory {
    Input inputs[kThreads];
    Output outputs[kThreads];
    Counter counter;
    unsigned long long total;
};

GLINT_HD Arithmetic compute(const Input& in) {
    return {count_set_bits(in.bits),
            highest_set_bit(in.bits | 1),
            reverse_bits(in.bits),
            float_bits(bits_float(in.bits >> 2)),
            unfused_product(in.a, in.b) - in.c,
            in.b * in.c + in.a,
            in.a / in.b,
            sqrtf(fabsf(in.c)),
            biased_plane(in.bits, in.bits % 4, float_bits(kPlaneBias) | in.bits >> 16),
            last_entry({in.a, in.b, in.c}),
            first_exit({in.a, in.b, in.c})};
}

GLINT_DEVICE uint32_t count_stack_errors(const Wave& wave, uint32_t bits) {
    StackOverflow overflow;
    ShortStack stack(wave, overflow);
    for (uint32_t depth = 0; depth < bits % kTraversalStackSize; ++depth) stack.push({depth, bits});
    __syncwarp(kAllLanes);
    uint32_t errors = 0;
    while (stack.size() != 0) {
        const WorkGroup group = stack.pop();
        if (group.index != stack.size() || group.bits != bits) ++errors;
    }
    return errors;
}

GLINT_KERNEL() exercise(GLINT_WAVE wave) {
    auto* memory = reinterpret_cast<Memory*>(wave.control);
    const Input in = load_streaming(memory->inputs + thread_index());
    Output& out = memory->outputs[thread_index()];
    store_streaming(&out.copy, in);
    store_streaming(&out.lanes_below, uint32_t(lanes_below()));
    out.arithmetic = compute(in);
    out.rough_inverse = rough_inverse({in.a, in.b, in.c});
    out.approximations = {reciprocal(in.a), quotient(in.a, in.b), root(fabsf(in.c)), inverse_root(fabsf(in.c))};
    out.running_total = running_total(in.bits % 4);
    out.first_lane_above = first_lane_above(out.running_total, lane_index());
    out.vote = uint32_t(vote(in.a > 0));
    out.ticket = take_ticket(memory->counter, in.a > 0);
    out.stack_errors = count_stack_errors(wave, in.bits);
    add_to_total(memory->total, load_streaming(&memory->inputs[thread_index()].bits) >> 5);
}

std::unique_ptr<Memory> run_on_random_inputs() {
    auto memory = std::make_unique<Memory>();
    std::mt19937 random(5);
    std::uniform_real_distribution<float> real(-9, 9);
    for (Input& in : memory->inputs)
        in = {uint32_t(random() >> random() % 32), real(random), real(random), real(random)};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) memory->inputs[lane].a = -1;  // A warp that takes no ticket.

    CudaQueue queue(0);
    DeviceBuffer buffer(queue);
    buffer.resize(sizeof(Memory));
    queue.upload(buffer.as<void>(), memory.get(), sizeof(Memory));
    queue.launch(exercise, {kBlocks, shared_stack_bytes(kSharedEntries)},
                 {.control = buffer.as<Control>(), .shared_stack_entries = kSharedEntries});
    queue.download(memory.get(), buffer.as<void>(), sizeof(Memory));
    return memory;
}

using Intrinsics = test::NeedsGpu;

TEST_F(Intrinsics, AgreeWithTheirHostEquivalents) {
    const std::unique_ptr<Memory> memory = run_on_random_inputs();
    std::vector<int> holders(memory->counter.value);
    unsigned long long total = 0;
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
        const Input& in = memory->inputs[thread];
        const Output& out = memory->outputs[thread];
        const uint32_t lane = thread % kWarpSize;
        uint32_t votes = 0;
        for (uint32_t i = 0; i < kWarpSize; ++i) votes |= uint32_t(memory->inputs[thread - lane + i].a > 0) << i;

        ASSERT_TRUE(out.copy.bits == in.bits && out.copy.a == in.a && out.copy.b == in.b && out.copy.c == in.c);
        ASSERT_EQ(out.arithmetic, compute(in)) << thread;
        ASSERT_LE(max_component(abs(out.rough_inverse * Vec3{in.a, in.b, in.c} - splat(1))), 6 * kRoundoff);
        const double a = in.a, exact_root = std::sqrt(std::abs(double{in.c}));
        for (const double ratio : {out.approximations.x * a, out.approximations.y * (in.b / a),
                                   out.approximations.z / exact_root, out.approximations.w * exact_root})
            ASSERT_NEAR(ratio, 1, 4 * kRoundoff);
        ASSERT_EQ(out.running_total, in.bits % 4 + (lane == 0 ? 0 : memory->outputs[thread - 1].running_total));
        uint32_t above = 0;
        while (above < kWarpSize - 1 && memory->outputs[thread - lane + above].running_total <= lane) ++above;
        ASSERT_EQ(out.first_lane_above, above);
        ASSERT_EQ(out.lanes_below, (1U << lane) - 1);
        ASSERT_EQ(out.vote, votes);
        ASSERT_EQ(out.stack_errors, 0U);
        ASSERT_EQ(out.ticket.end - out.ticket.index, count_set_bits(votes >> lane));
        if (in.a > 0) ++holders.at(out.ticket.index);
        total += in.bits >> 5;
    }
    EXPECT_EQ(holders, std::vector<int>(holders.size(), 1));
    EXPECT_EQ(memory->total, total);
}

}  // namespace
}  // namespace glint::cuda
