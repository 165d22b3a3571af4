#include <fmt/core.h>

#include "cli/commands.h"
#include "device/cpu/cpu_device.h"
#include "device/cuda/cuda_backend.h"
#include "layers/denoiser.h"

namespace glint {
namespace {

void print_row(const std::string& name, const std::string& text) { fmt::print("{:<14}{}\n", name, text); }

int list_devices() {
    const CudaReport cuda = probe_cuda();
    print_row("cpu", open_cpu_device()->description());
    for (const CudaCard& card : cuda.cards) {
        print_row(
            fmt::format("cuda:{}", card.index),
            fmt::format("{}, {}, {:.1f} GiB{}", card.name, card.architecture, double(card.memory_bytes) / (1 << 30),
                        card.problem.empty() ? "" : "; cannot be used: " + card.problem));
    }
    if (!cuda.problem.empty()) print_row("cuda", "cannot be used: " + cuda.problem);
    fmt::print("\n");
    print_row("CUDA driver", cuda.driver_version.empty() ? "none" : cuda.driver_version);
    print_row("CUDA runtime", cuda.runtime_version.empty() ? "none" : cuda.runtime_version);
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
