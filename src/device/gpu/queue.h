// All that the scheduler asks of a vendor: memory, copies and launches, done in the order in which they are given.
//
// A device's address may be offset, compared and put in a Wave, but not followed. Failure is a DeviceError.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/error.h"
#include "kernels/gpu/kernels.h"

namespace glint::gpu {

struct OutOfDeviceMemory : DeviceError {
    using DeviceError::DeviceError;
};

struct BufferTooLarge : OutOfDeviceMemory {
    using OutOfDeviceMemory::OutOfDeviceMemory;
};

struct QueueInfo {
    std::string id, name;  ///< As a Device's.
    uint32_t multiprocessors = 1;
    uint32_t resident_threads = kBlockSize;  ///< On each.
    uint32_t most_shared_entries = kNone;    ///< Of each traversal stack.
    size_t largest_buffer = SIZE_MAX;
};

struct MemoryLeft {
    size_t free, total;
};

struct LaunchSize {
    uint32_t blocks = 1;
    size_t shared_bytes = 0;
};

inline uint32_t blocks_for(uint32_t threads) { return threads / kBlockSize + (threads % kBlockSize != 0 ? 1 : 0); }

/// A copy of the Control that the host may wait for while later work runs.
class Report {
public:
    virtual ~Report() = default;
    virtual void request(const Control* control) = 0;
    virtual const Control& await() = 0;
};

/// Times the launches between its marks.
class Clock {
public:
    virtual ~Clock() = default;
    /// Forgets the marks. A Recording in which they were made sets them again.
    virtual void start(bool recording) = 0;
    virtual void mark() = 0;
    /// From the mark before this one, or the start. The launches must have finished.
    virtual double seconds_to(size_t mark) const = 0;
};

/// Launches that can be given again at the cost of one.
class Recording {
public:
    virtual ~Recording() = default;
    virtual void replay() = 0;
};

class Queue {
public:
    virtual ~Queue() = default;

    virtual const QueueInfo& info() const = 0;

    /// Comes before a thread's other calls.
    virtual void enter() = 0;
    /// Waits for all work. `action` completes "could not ...".
    virtual void finish(const char* action) = 0;
    /// The same, on any thread, while cleaning up.
    virtual void drain() noexcept = 0;

    /// Uncleared. Throws OutOfDeviceMemory.
    virtual void* allocate(size_t bytes) = 0;
    /// No work that uses it may be pending.
    virtual void release(void* memory) = 0;
    virtual MemoryLeft memory_left() const = 0;

    virtual void fill(void* to, int byte, size_t bytes) = 0;
    /// Returns when `from` has been read.
    virtual void upload(void* to, const void* from, size_t bytes) = 0;
    /// Returns when the data has arrived.
    virtual void download(void* to, const void* from, size_t bytes) = 0;

    /// Only the fused and the tight kernels may be missing.
    virtual bool has(Kernel kernel) = 0;
    /// On each multiprocessor.
    virtual uint32_t resident_blocks(Kernel kernel, size_t shared_bytes) = 0;
    /// May wait for earlier work, if the wave differs from the last one.
    virtual void launch(Kernel kernel, const LaunchSize& grid, const Wave& wave) = 0;

    virtual std::unique_ptr<Report> make_report() = 0;
    virtual std::unique_ptr<Clock> make_clock(size_t most_marks) = 0;
    /// Runs none of what `enqueue` launches. Null if this queue does not record.
    virtual std::unique_ptr<Recording> record(const std::function<void()>& /*enqueue*/) { return nullptr; }

    /// These name a stretch of this thread's time in the vendor's profiler.
    virtual void begin_range(const char* /*name*/) {}
    virtual void end_range() {}
};

class ProfileRange {
public:
    ProfileRange(Queue& queue, const char* name) : queue_(queue) { queue.begin_range(name); }
    ~ProfileRange() { queue_.end_range(); }
    ProfileRange(const ProfileRange&) = delete;
    ProfileRange& operator=(const ProfileRange&) = delete;

private:
    Queue& queue_;
};

}  // namespace glint::gpu
