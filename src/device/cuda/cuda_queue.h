#pragma once

#include "device/cuda/transfer.h"

namespace glint::cuda {

/// One stream of one card.
class CudaQueue final : public Queue {
public:
    /// Throws a DeviceError that says why if the card cannot run this build's kernels.
    explicit CudaQueue(int index);

    int index() const { return index_; }
    cudaStream_t stream() const { return stream_.get(); }

    const QueueInfo& info() const override { return info_; }
    void enter() override { check(cudaSetDevice(index_), "select the GPU"); }
    void finish(const char* action) override { check(cudaStreamSynchronize(stream()), action); }
    void drain() noexcept override;

    void* allocate(size_t bytes) override;
    void release(void* memory) override { check(cudaFree(memory), "free GPU memory"); }
    MemoryLeft memory_left() const override { return memory_left_on_current_card(); }

    void fill(void* to, int byte, size_t bytes) override;
    void upload(void* to, const void* from, size_t bytes) override { transfer_.upload(to, from, bytes); }
    void download(void* to, const void* from, size_t bytes) override { transfer_.download(to, from, bytes); }

    bool has(Kernel /*kernel*/) override { return true; }
    uint32_t resident_blocks(Kernel kernel, size_t shared_bytes) override;
    void launch(Kernel kernel, const LaunchSize& grid, const Wave& wave) override;
    /// The one way in which kernels are launched, since `<<< >>>` is not C++.
    void launch(void (*entry)(Wave), const LaunchSize& grid, const Wave& wave) const;

    std::unique_ptr<Report> make_report() override;
    std::unique_ptr<Clock> make_clock(size_t most_marks) override;
    std::unique_ptr<Recording> record(const std::function<void()>& enqueue) override;

    void begin_range(const char* name) override;
    void end_range() override;

private:
    int index_;
    QueueInfo info_;
    Stream stream_ = make_stream();
    Transfer transfer_{stream()};
};

}  // namespace glint::cuda
