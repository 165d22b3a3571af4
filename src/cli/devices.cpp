#include <fmt/core.h>

#include "cli/commands.h"
#include "device/cpu/cpu_device.h"
#include "device/cuda/cuda_backend.h"
#include "device/opencl/opencl_backend.h"
#include "layers/denoiser.h"

namespace glint {
namespace {

void print_row(const std::string& name, const std::string& text) { fmt::print("{:<14}{}\n", name, text); }

void list_opencl_devices(const OpenClReport& opencl) {
    for (const OpenClPlatform& platform : opencl.platforms) {
        for (const OpenClCard& card : platform.cards) {
            const std::string remark = !card.problem.empty() ? "; cannot be used: " + card.problem
                                       : card.is_gpu         ? ""
                                                             : "; not a GPU, so `auto` does not take it";
            print_row(fmt::format("opencl:{}", card.index),
                      fmt::format("{}, {} {}, {:.1f} GiB{}", card.name, platform.name, card.driver_version,
                                  double(card.memory_bytes) / (1 << 30), remark));
        }
    }
    if (opencl.platforms.empty()) print_row("opencl", "cannot be used: " + opencl.problem);
}

void list_opencl_platforms(const OpenClReport& opencl) {
    for (const OpenClPlatform& platform : opencl.platforms) {
        print_row("OpenCL driver",
                  fmt::format("{}, {}{}", platform.name, platform.version,
                              platform.problem.empty() ? "" : "; cannot be used: " + platform.problem));
    }
}

int list_devices() {
    const OpenClReport opencl = probe_opencl();
    const CudaReport cuda = probe_cuda();
    print_row("cpu", open_cpu_device()->description());
    for (const CudaCard& card : cuda.cards) {
        print_row(
            fmt::format("cuda:{}", card.index),
            fmt::format("{}, {}, {:.1f} GiB{}", card.name, card.architecture, double(card.memory_bytes) / (1 << 30),
                        card.problem.empty() ? "" : "; cannot be used: " + card.problem));
    }
    if (!cuda.problem.empty()) print_row("cuda", "cannot be used: " + cuda.problem);
    list_opencl_devices(opencl);
    fmt::print("\n");
    print_row("CUDA driver", cuda.driver_version.empty() ? "none" : cuda.driver_version);
    print_row("CUDA runtime", cuda.runtime_version.empty() ? "none" : cuda.runtime_version);
    list_opencl_platforms(opencl);
    print_row("GL interop", cuda.problem.empty()
                                ? "tried when `glint view` opens its window, which says why if it fails"
                                : "cannot be used without a CUDA device; the viewer copies through the host");
    const std::string problem = denoiser_problem();
    print_row("Denoiser", problem.empty() ? "Intel Open Image Denoise" : problem);
    return kExitSuccess;
}

}  // namespace

Command devices_command() {
    return {.name = "devices", .summary = "List the devices, and say why a GPU cannot be used", .run = list_devices};
}

}  // namespace glint
