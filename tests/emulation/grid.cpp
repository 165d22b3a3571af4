// Runs kernels. The threads of a block are fibers that run, in a shuffled order, from one collective call to the next.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "emulation/runtime.h"

constinit thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace glint::emulation {

constinit thread_local uint64_t streamed_bytes = 0;
constinit unsigned warp_size = 32;

namespace {

namespace context = boost::context;

constexpr size_t kStackBytes = size_t(256) << 10;

enum class Wait { None, Exited, Barrier, WarpBarrier, Ballot, Shuffle };

struct Thread {
    Wait wait = Wait::Exited;
    uint64_t mask = 0, result = 0;
    unsigned value = 0, source_lane = 0;
    GuardedPages stack{kStackBytes};
    context::fiber fiber, scheduler;
};

struct BorrowedStack {
    void deallocate(context::stack_context& /*stack*/) const {}
};

/// Each host thread has one, and reuses its fibers from block to block.
class Block {
public:
    void run(const Launch& launch, unsigned index, uint32_t seed) {
        launch_ = &launch;
        random_.seed(seed);
        gridDim = launch.grid, blockDim = launch.block, blockIdx = {index, 0, 0};
        shared = shared_pages_.end() - (launch.shared_bytes + 15) / 16 * 16;
        std::memset(shared, kPoison, launch.shared_bytes);
        while (threads_.size() < blockDim.x) add_thread();
        for (unsigned i = 0; i < blockDim.x; ++i) threads_[i]->wait = Wait::None;

        std::vector<unsigned> warps((blockDim.x + warp_size - 1) / warp_size);
        std::iota(warps.begin(), warps.end(), 0);
        for (bool progress = true; progress;) {
            progress = false;
            std::ranges::shuffle(warps, random_);
            for (const unsigned warp : warps) {
                // Warps keep no pace with each other.
                for (auto steps = 1 + random_() % 16; steps != 0 && run_warp(warp * warp_size); --steps)
                    progress = true;
            }
            if (!progress) progress = release_barrier();
        }
    }

    uint64_t wait_for(Wait wait, uint64_t mask, unsigned value = 0, unsigned source_lane = 0) {
        Thread& self = *threads_[threadIdx.x];
        self.wait = wait, self.mask = mask, self.value = value, self.source_lane = source_lane;
        self.scheduler = std::move(self.scheduler).resume();
        return self.result;
    }

    std::byte* shared = nullptr;
    std::vector<std::pair<const char*, LaneCount>> lanes;

private:
    void add_thread() {
        Thread& thread = *threads_.emplace_back(std::make_unique<Thread>());
        // Stacks that all began at one offset in their page would share a few cache sets.
        const size_t stagger = threads_.size() % 16 * 256;
        const context::stack_context stack{.size = kStackBytes - stagger, .sp = thread.stack.end() - stagger};
        thread.fiber = context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                                      BorrowedStack{}, [this, &thread](context::fiber&& scheduler) -> context::fiber {
                                          thread.scheduler = std::move(scheduler);
                                          for (;;) {
                                              launch_->thread();
                                              wait_for(Wait::Exited, 0);
                                          }
                                      });
    }

    bool run_warp(unsigned first) {
        const unsigned count = std::min(warp_size, blockDim.x - first);
        const auto order = unsigned(random_());
        uint64_t alive = 0;
        bool ran = false;
        for (unsigned i = 0; i < warp_size; ++i) {
            const unsigned lane = (i * (order >> 6 | 1) + order) & (warp_size - 1);
            if (lane >= count) continue;
            Thread& thread = *threads_[first + lane];
            if (thread.wait == Wait::None) {
                threadIdx = {first + lane, 0, 0};
                thread.fiber = std::move(thread.fiber).resume();
                ran = true;
            }
            if (thread.wait != Wait::Exited) alive |= uint64_t{1} << lane;
        }
        for (unsigned lane = 0; lane < count; ++lane) {
            if (threads_[first + lane]->wait > Wait::Barrier) complete_collective(&threads_[first], lane, alive);
        }
        return ran;
    }

    /// Completes the call at which `lane` waits, if every lane that it names and that has not exited is there too.
    static void complete_collective(const std::unique_ptr<Thread>* warp, unsigned lane, uint64_t alive) {
        const Wait wait = warp[lane]->wait;
        const uint64_t mask = warp[lane]->mask, members = mask & alive;
        require((mask >> lane & 1) != 0, "a lane is missing from the mask of its own warp call");
        uint64_t ballot = 0;
        for (uint64_t rest = members; rest != 0; rest &= rest - 1) {
            const Thread& member = *warp[std::countr_zero(rest)];
            if (member.wait != wait || member.mask != mask) return;
            if (member.value != 0) ballot |= rest & -rest;
        }
        for (uint64_t rest = members; rest != 0; rest &= rest - 1) {
            Thread& member = *warp[std::countr_zero(rest)];
            member.wait = Wait::None;
            member.result = ballot;
            if (wait != Wait::Shuffle) continue;
            require((members >> member.source_lane & 1) != 0, "a shuffle reads from a lane that takes no part");
            member.result = warp[member.source_lane]->value;
        }
    }

    /// Call when no thread can run. False if all have exited.
    bool release_barrier() {
        unsigned waiting = 0;
        for (unsigned i = 0; i < blockDim.x; ++i) {
            Wait& wait = threads_[i]->wait;
            require(wait <= Wait::Barrier, "deadlock: the lanes named in a mask do not all reach the same warp call");
            if (wait == Wait::Barrier) wait = Wait::None, ++waiting;
        }
        require(waiting == 0 || waiting == blockDim.x, "some threads of a block exited before __syncthreads");
        return waiting != 0;
    }

    const Launch* launch_ = nullptr;
    std::vector<std::unique_ptr<Thread>> threads_;
    GuardedPages shared_pages_{kSharedBytesPerBlock};
    std::minstd_rand random_;
};

constinit thread_local Block* running = nullptr;

Block& running_block() {
    require(running != nullptr, "the host called a device function");
    return *running;
}

void run_block(const Launch& launch, unsigned index, uint32_t seed) {
    thread_local Block block;
    running = &block;
    block.run(launch, index, seed);
    running = nullptr;

    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Counts& counts = runtime().counts;
    counts.streamed_bytes += std::exchange(streamed_bytes, 0);
    for (const auto& [activity, count] : block.lanes) {
        counts.lanes[activity].active += count.active;
        counts.lanes[activity].total += count.total;
    }
    block.lanes.clear();
}

}  // namespace

void run_grid(const Launch& launch) {
    const Settings& settings = runtime().settings;
    warp_size = settings.lanes;
    std::minstd_rand random(settings.seed + uint32_t(runtime().counts.calls["kernel"]) * 0x9e3779b9U);
    std::vector<unsigned> blocks(launch.grid.x);
    std::iota(blocks.begin(), blocks.end(), 0);
    std::ranges::shuffle(blocks, random);
    const auto seed = uint32_t(random());
    const auto run = [&](size_t i) { run_block(launch, blocks[i], seed + blocks[i]); };
    if (settings.threads > 1 && blocks.size() > 1) {
        static tbb::task_arena arena(settings.threads);
        arena.execute([&] { tbb::parallel_for(size_t(0), blocks.size(), run); });
    } else {
        for (size_t i = 0; i < blocks.size(); ++i) run(i);
    }
}

void* shared_memory() { return running_block().shared; }

void count_lane(const char* activity, bool active) {
    auto& lanes = running_block().lanes;
    auto found = std::ranges::find(lanes, activity, &std::pair<const char*, LaneCount>::first);
    if (found == lanes.end()) found = lanes.insert(found, {activity, {}});
    found->second.active += active ? 1 : 0;
    found->second.total += 1;
}

}  // namespace glint::emulation

using namespace glint::emulation;

void __syncthreads() { running_block().wait_for(Wait::Barrier, 0); }
void __syncwarp(uint64_t mask) { running_block().wait_for(Wait::WarpBarrier, mask); }

uint64_t __ballot_sync(uint64_t mask, int predicate) {
    return running_block().wait_for(Wait::Ballot, mask, unsigned(predicate));
}

unsigned __shfl_sync(uint64_t mask, unsigned value, int source_lane) {
    return unsigned(running_block().wait_for(Wait::Shuffle, mask, value, unsigned(source_lane) % warp_size));
}
