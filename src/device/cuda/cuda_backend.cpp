#include "device/cuda/cuda_backend.h"

#include <algorithm>

#include "device/cuda/cuda_queue.h"
#include "device/gpu/gpu_device.h"

namespace glint {
namespace {

using namespace cuda;

constexpr int kOldestArchitecture = 75;

std::string version_from(cudaError_t (*query)(int*)) {
    int version = 0;
    return query(&version) == cudaSuccess && version != 0 ? version_text(version) : "";
}

/// Creates no context: that would cost time and memory on every card, used or not.
CudaCard describe_card(int index) {
    cudaDeviceProp properties{};
    if (const cudaError_t error = cudaGetDeviceProperties(&properties, index); error != cudaSuccess) {
        return {.index = index, .problem = explain(error)};
    }
    const int architecture = 10 * properties.major + properties.minor;
    return {index, properties.name, "sm_" + std::to_string(architecture), properties.totalGlobalMem,
            architecture < kOldestArchitecture ? "the GPU is older than sm_75 (GeForce 16 and 20 series)" : ""};
}

}  // namespace

CudaReport probe_cuda() {
    CudaReport report{version_from(cudaDriverGetVersion), version_from(cudaRuntimeGetVersion)};
    int count = 0;
    if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess || count == 0) {
        report.problem = explain(error != cudaSuccess ? error : cudaErrorNoDevice);
        return report;
    }
    for (int index = 0; index < count; ++index) report.cards.push_back(describe_card(index));
    if (std::ranges::none_of(report.cards, &std::string::empty, &CudaCard::problem)) {
        report.problem = report.cards.front().problem;
    }
    return report;
}

std::unique_ptr<Device> open_cuda_device(int index) {
    const Tunables tunables = tunables_from_environment("GLINT_CUDA_TUNE");
    return std::make_unique<GpuDevice>(std::make_unique<CudaQueue>(index), tunables);
}

double free_share_of_card(int index) {
    check(cudaSetDevice(index), "use GPU " + std::to_string(index));
    const MemoryLeft memory = memory_left_on_current_card();
    return double(memory.free) / double(memory.total);
}

}  // namespace glint
