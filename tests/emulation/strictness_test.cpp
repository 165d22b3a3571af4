// The emulation proves something only if it behaves as CUDA does, and refuses what CUDA leaves undefined.
#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "emulation/emulation.h"

namespace glint::emulation {
namespace {

using testing::Each;
using Kernel = void(unsigned*);

constexpr unsigned kWords = 256, kAll = 0xffffffffU;
constexpr size_t kBytes = kWords * sizeof(unsigned);

void ok(cudaError_t error) { ASSERT_EQ(error, cudaSuccess); }

class Emulation : public testing::Test {
protected:
    void SetUp() override {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        reset({.devices = 2, .memory_bytes = 1 << 20});
        ok(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
        ok(cudaEventCreateWithFlags(&event_, cudaEventDefault));
        ok(cudaMalloc(reinterpret_cast<void**>(&device_), kBytes));
        ok(cudaHostAlloc(reinterpret_cast<void**>(&pinned_), kBytes, cudaHostAllocDefault));
    }

    void TearDown() override {
        reset();
        ok(cudaStreamDestroy(stream_));
        ok(cudaEventDestroy(event_));
        ok(cudaFree(device_));
        ok(cudaFreeHost(pinned_));
        EXPECT_EQ(live_resources(), 0U);
    }

    cudaError_t launch(Kernel* kernel, unsigned blocks, unsigned threads, size_t shared_bytes = 0) {
        void* arguments[] = {static_cast<void*>(&device_)};
        return cudaLaunchKernel(kernel, blocks, threads, arguments, shared_bytes, stream_);
    }

    void clear() { ok(cudaMemsetAsync(device_, 0, kBytes, stream_)); }
    void fetch() { ok(cudaMemcpyAsync(pinned_, device_, kBytes, cudaMemcpyDeviceToHost, stream_)); }

    std::vector<unsigned> read(unsigned count = kWords) {
        fetch();
        ok(cudaStreamSynchronize(stream_));
        return {pinned_, pinned_ + count};
    }

    std::vector<unsigned> run(Kernel* kernel, unsigned blocks, unsigned threads, size_t shared_bytes = 0) {
        ok(launch(kernel, blocks, threads, shared_bytes));
        return read(std::min(blocks * threads, kWords));
    }

    cudaStream_t stream_ = nullptr;
    cudaEvent_t event_ = nullptr;
    unsigned *device_ = nullptr, *pinned_ = nullptr;
};

void count_threads(unsigned* out) { atomicAdd(out, 1); }

void note_arrivals(unsigned* out) { out[1 + atomicAdd(out, 1)] = blockIdx.x * blockDim.x + threadIdx.x; }

TEST_F(Emulation, FreshMemoryIsPoisoned) {
    EXPECT_THAT(read(), Each(kAll));
    clear();
    const auto read_shared = [](unsigned* out) {
        auto* shared = static_cast<unsigned*>(shared_memory());
        out[blockIdx.x * 32 + threadIdx.x] = std::exchange(shared[threadIdx.x], 0);
    };
    EXPECT_THAT(run(read_shared, 2, 32, 128), Each(kAll));
}

TEST_F(Emulation, MemoryIsOutOfReachOfTheHostAndPastItsEnd) {
    EXPECT_DEATH(*static_cast<volatile unsigned*>(device_) = 1, "");
    EXPECT_DEATH(run([](unsigned* out) { out[kWords] = 1; }, 1, 1), "");
    EXPECT_DEATH(run([](unsigned*) { static_cast<volatile unsigned*>(shared_memory())[4] = 1; }, 1, 1, 16), "");
    const auto overrun_within_alignment = [&] {
        ok(cudaMalloc(reinterpret_cast<void**>(&device_), 4));
        ok(launch([](unsigned* out) { out[1] = 1; }, 1, 1));
        ok(cudaStreamSynchronize(stream_));
        cudaFree(device_);
    };
    EXPECT_DEATH(overrun_within_alignment(), "wrote past the end");
}

TEST_F(Emulation, DevicesKeepApart) {
    cudaStream_t other = nullptr;
    ok(cudaSetDevice(1));
    EXPECT_DEATH(launch(count_threads, 1, 1), "not current");
    ok(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    std::swap(stream_, other);
    ok(launch(count_threads, 1, 1));
    EXPECT_DEATH(cudaStreamSynchronize(stream_), "");
    inject({"kernel"});
    cudaStreamDestroy(std::exchange(stream_, other));
}

TEST_F(Emulation, TheCurrentDeviceBelongsToTheThread) {
    ok(cudaSetDevice(1));
    std::thread([&] { clear(); }).join();
    EXPECT_EQ(cudaSetDevice(2), cudaErrorInvalidDevice);
}

TEST_F(Emulation, WorkRunsOnlyAsFarAsSomethingWaits) {
    clear();
    fetch();
    ok(cudaEventRecordWithFlags(event_, stream_, cudaEventRecordDefault));
    ok(launch(count_threads, 1, 7));
    fetch();
    EXPECT_EQ(pinned_[0], kAll);
    float milliseconds = 0;
    EXPECT_DEATH(cudaEventElapsedTime(&milliseconds, event_, event_), "before it was recorded and waited for");
    ok(cudaEventSynchronize(event_));
    EXPECT_EQ(pinned_[0], 0U);
    ok(cudaStreamSynchronize(stream_));
    EXPECT_EQ(pinned_[0], 7U);
}

TEST_F(Emulation, ACopyReadsItsSourceLate) {
    pinned_[0] = 1;
    ok(cudaMemcpyAsync(device_, pinned_, 4, cudaMemcpyHostToDevice, stream_));
    pinned_[0] = 2;
    EXPECT_EQ(read()[0], 2U);
}

TEST_F(Emulation, BadCopiesAndLaunchesAreRefused) {
    unsigned pageable = 0;
    EXPECT_DEATH(cudaMemcpyAsync(device_, &pageable, 4, cudaMemcpyHostToDevice, stream_), "pinned");
    EXPECT_DEATH(cudaMemcpyAsync(device_ + 1, pinned_, kBytes, cudaMemcpyHostToDevice, stream_), "outside");
    EXPECT_DEATH(cudaMemsetAsync(device_, 0, 4, nullptr), "default stream");
    EXPECT_DEATH((clear(), cudaFree(device_), cudaStreamSynchronize(stream_)), "outside");
    EXPECT_DEATH(cudaFree(pinned_), "wrong function");
    EXPECT_DEATH((cudaEventDestroy(event_), cudaEventSynchronize(event_)), "after it was destroyed");
    EXPECT_DEATH(launch(count_threads, 0, 32), "a grid has");
    EXPECT_DEATH(launch(count_threads, 1, 1025), "a block has 1 to");
    EXPECT_DEATH(launch(count_threads, 1, 32, 49 << 10), "48 KB");
    EXPECT_DEATH(nvtxRangePop(), "NVTX");
}

TEST_F(Emulation, ThreadsRunInAShuffledOrderThatTheSeedDecides) {
    const auto arrivals = [&](uint32_t seed) {
        reset({.seed = seed});
        clear();
        ok(launch(note_arrivals, 3, 70));
        const std::vector<unsigned> all = read(211);
        return std::vector(all.begin() + 1, all.end());
    };
    std::vector<unsigned> order = arrivals(1);
    EXPECT_EQ(order, arrivals(1));
    EXPECT_NE(order, arrivals(2));
    EXPECT_FALSE(std::ranges::is_sorted(order));
    std::ranges::sort(order);
    for (unsigned i = 0; i < order.size(); ++i) EXPECT_EQ(order[i], i);
}

TEST_F(Emulation, BlocksMayRunOnSeveralHostThreads) {
    reset({.threads = 2});
    clear();
    EXPECT_EQ(run(count_threads, 500, 64)[0], 32000U);
}

TEST_F(Emulation, WarpCallsJoinTheLanesOfTheirMask) {
    const auto halves = [](unsigned* out) {
        const unsigned lane = threadIdx.x % 32;
        if (lane == 31) return;
        out[threadIdx.x] =
            lane < 16 ? unsigned(__ballot_sync(0xffff, lane % 2 == 0)) : __shfl_sync(0xffff0000, threadIdx.x, 20);
    };
    const std::vector<unsigned> results = run(halves, 1, 64);
    for (unsigned thread = 0; thread < 64; ++thread) {
        const unsigned lane = thread % 32;
        EXPECT_EQ(results[thread], lane == 31 ? kAll : lane < 16 ? 0x5555 : thread - lane + 20);
    }
}

template <bool Barrier>
void reverse_through_shared(unsigned* out) {
    auto* shared = static_cast<unsigned*>(shared_memory());
    shared[threadIdx.x] = threadIdx.x;
    Barrier ? __syncthreads() : __syncwarp(kAll);
    out[threadIdx.x] = shared[95 - threadIdx.x] + threadIdx.x;
}

TEST_F(Emulation, AMissingBarrierShows) {
    EXPECT_THAT(run(reverse_through_shared<true>, 1, 96, 384), Each(95U));
    const auto no_barrier = [](unsigned* out) {
        auto* shared = static_cast<unsigned*>(shared_memory());
        shared[threadIdx.x] = 0;
        out[threadIdx.x] = shared[threadIdx.x ^ 1];
    };
    EXPECT_THAT(run(no_barrier, 1, 32, 128), testing::Contains(kAll));
    EXPECT_THAT(run(reverse_through_shared<false>, 1, 96, 384), testing::Not(Each(95U)));
}

TEST_F(Emulation, UndefinedWarpCallsAreRefused) {
    const auto diverged = [](unsigned*) { threadIdx.x < 5 ? __ballot_sync(kAll, 1) : __shfl_sync(kAll, 1, 0); };
    EXPECT_DEATH(run(diverged, 1, 32), "deadlock");
    EXPECT_DEATH(run([](unsigned*) { __ballot_sync(1, 1); }, 1, 2), "missing from the mask");
    EXPECT_DEATH(run([](unsigned*) { __shfl_sync(3, 1, 2); }, 1, 2), "takes no part");
    EXPECT_DEATH(run([](unsigned*) { threadIdx.x < 32 ? __syncthreads() : void(); }, 1, 64), "exited before");
    EXPECT_DEATH(__syncthreads(), "the host called");
}

TEST_F(Emulation, CountsActiveLanes) {
    run([](unsigned*) { count_lane("quarter", threadIdx.x % 4 == 0); }, 3, 64);
    EXPECT_EQ(counts().lanes.at("quarter").per_warp(), 8);
}

TEST_F(Emulation, AGraphRunsWhenLaunchedWithTheArgumentsItCaptured) {
    clear();
    ok(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    ok(launch(count_threads, 1, 5));
    ok(cudaEventRecordWithFlags(event_, stream_, cudaEventRecordExternal));
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    ok(cudaStreamEndCapture(stream_, &graph));
    ok(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    ok(cudaGraphDestroy(graph));
    EXPECT_EQ(read()[0], 0U);
    ok(cudaGraphLaunch(executable, stream_));
    ok(cudaGraphLaunch(executable, stream_));
    ok(cudaGraphExecDestroy(executable));
    ok(cudaEventSynchronize(event_));
    EXPECT_EQ(counts().calls.at("kernel"), 2U);
    EXPECT_EQ(read()[0], 10U);
}

TEST_F(Emulation, CaptureRulesAreEnforced) {
    const auto capture = [&] { cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal); };
    void* memory = nullptr;
    EXPECT_DEATH((capture(), cudaMalloc(&memory, 4)), "while this thread captures");
    EXPECT_DEATH((capture(), cudaStreamSynchronize(stream_)), "capturing stream was waited for");
    EXPECT_DEATH((capture(), cudaEventRecordWithFlags(event_, stream_, 0), cudaEventSynchronize(event_)), "external");
    EXPECT_DEATH(cudaEventRecordWithFlags(event_, stream_, cudaEventRecordExternal), "outside a capture");
}

TEST_F(Emulation, AnInjectedErrorStrikesOnceAndAStickyOneStays) {
    void* memory = nullptr;
    EXPECT_EQ(cudaMalloc(&memory, 1 << 20), cudaErrorMemoryAllocation);
    inject({"cudaSetDevice", 2, 999});
    EXPECT_EQ(cudaSetDevice(0), cudaSuccess);
    EXPECT_EQ(cudaSetDevice(0), cudaErrorUnknown);
    EXPECT_EQ(cudaSetDevice(0), cudaSuccess);

    inject({"kernel", 1, 700});
    EXPECT_EQ(launch(count_threads, 1, 1), cudaSuccess);
    EXPECT_FALSE(failure_happened());
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaErrorIllegalAddress);
    EXPECT_EQ(cudaMalloc(&memory, 4), cudaErrorIllegalAddress);
}

TEST_F(Emulation, WithNoDriverTheCountStaysUnwritten) {
    reset({.driver_version = 0});
    int count = -7;
    EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorInsufficientDriver);
    EXPECT_EQ(count, -7);
}

}  // namespace
}  // namespace glint::emulation
