// Controls for the test-only stand-in for the CUDA runtime.
//
// Breaking a rule of CUDA ends the process with a message: such faults must not be handled, but mended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace glint::emulation {

/// The comments name the environment variables that give a program its first settings.
struct Settings {
    int devices = 1;                        ///< GLINT_EMULATED_DEVICES
    size_t memory_bytes = size_t(4) << 30;  ///< GLINT_EMULATED_MEMORY_MB, for each device.
    int driver_version = 13000;             ///< GLINT_EMULATED_DRIVER; 0 for no driver.
    int gl_device = 0;                      ///< GLINT_EMULATED_GL_DEVICE, which drives the display; -1 for none.
    int threads = 1;                        ///< GLINT_EMULATED_THREADS, the host threads that run blocks.
    uint32_t seed = 1;                      ///< GLINT_EMULATED_SEED, for the order of blocks, warps and lanes.
    int reserved_device = -1;               ///< GLINT_EMULATED_RESERVED, which another process has to itself.
    std::vector<size_t> taken_bytes;        ///< GLINT_EMULATED_TAKEN_MB, by other processes on each device: 4000,0.
    unsigned lanes = 32;                    ///< GLINT_EMULATED_LANES, in a warp: a power of two up to 64.
};

/// GLINT_EMULATED_FAIL=CALL:NTH:ERROR, such as cudaMalloc:3:2. If GLINT_EMULATED_FAIL_ONCE names a file, the failure
/// happens only in the process that creates it.
struct Failure {
    /// A runtime function; "*" for any; "kernel" for a running kernel, whose error the next wait reports.
    std::string call;
    uint64_t nth = 1;  ///< Counted from 1, from when the failure is set.
    int error = 999;   ///< After a sticky one, such as 700, every call fails.
};

/// As a new process would find things: no failure, no sticky error and no counts.
void reset(const Settings& settings = {});
void inject(const Failure& failure);
bool failure_happened();

struct LaneCount {
    uint64_t active = 0, total = 0;

    double per_warp() const { return 32 * double(active) / double(total); }
};

/// Since `reset`. GLINT_EMULATED_COUNTS names a file that receives them as JSON when the program ends.
struct Counts {
    std::map<std::string, uint64_t> calls;  ///< Also "kernel" for kernels run, and "*" for all calls.
    std::map<std::string, LaneCount> lanes;
    uint64_t streamed_bytes = 0;  ///< Of path state, read and written by kernels.
    uint64_t bytes_to_device = 0, bytes_to_host = 0;
};

Counts counts();

/// Allocations, streams, events, graphs and registered buffers that have not been released.
size_t live_resources();

}  // namespace glint::emulation
