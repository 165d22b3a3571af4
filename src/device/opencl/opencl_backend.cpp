#include "device/opencl/opencl_backend.h"

#include <fmt/format.h>

#include "device/gpu/gpu_device.h"
#include "device/opencl/opencl_queue.h"
#include "kernels/gpu/opencl/self_test.h"

namespace glint {
namespace {

using namespace opencl;

/// Devices that are open at once share them.
std::shared_ptr<Programs> programs_for(const Card& card, Lanes lanes) {
    static std::mutex mutex;
    static std::map<std::pair<cl_device_id, Lanes>, std::weak_ptr<Programs>> in_use;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<Programs>& known = in_use[{card.device, lanes}];
    std::shared_ptr<Programs> programs = known.lock();
    if (!programs) known = programs = std::make_shared<Programs>(card, lanes);
    return programs;
}

void run_self_test(OpenClQueue& queue) {
    DeviceBuffer buffer(queue);
    buffer.resize(sizeof(Control));
    queue.fill(buffer.as<void>(), 0, sizeof(Control));
    queue.launch("SelfTest", kSelfTestBlocks,
                 {.control = buffer.as<Control>(), .shared_stack_entries = kMostSharedEntries});
    Control control{};
    queue.download(&control, buffer.as<void>(), sizeof control);

    uint64_t expected = 0;
    for (uint32_t number = 0; number < kSelfTestNumbers; ++number) expected += arithmetic_checksum(number);
    if (control.totals.shadow == 0 && control.totals.closest == expected) return;
    throw DeviceError(fmt::format("{} gets a test of {} wrong, so its pictures could not be trusted", queue.info().id,
                                  control.totals.shadow != 0 ? "memory and sub-groups" : "arithmetic"));
}

std::unique_ptr<Queue> open_queue(const Card& card, Lanes lanes, Diagnostics& diagnostics, const ShowCompiling& show) {
    const std::shared_ptr<Programs> programs = programs_for(card, lanes);
    auto queue = std::make_unique<OpenClQueue>(card, programs);
    run_self_test(*queue);
    programs->compile_missing(diagnostics, show);
    return queue;
}

}  // namespace

std::unique_ptr<Device> open_opencl_device(int index, Diagnostics& diagnostics, const ShowCompiling& show) {
    const Tunables tunables = tunables_from_environment("GLINT_OPENCL_TUNE");
    const Card card = find_card(index);
    // PoCL would compile each kernel again at its first launch, within a timed pass, for the size of that launch.
    if (card.identity.starts_with("Portable Computing Language")) setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    std::unique_ptr<Queue> queue;
    // A CPU gains nothing by sub-groups, and PoCL's must all take the same branches.
    if (card.has_sub_groups && tunables.sub_groups > (card.is_gpu ? 0 : 1)) {
        try {
            queue = open_queue(card, Lanes::SubGroup, diagnostics, show);
        } catch (const StickyDeviceError&) {
            throw;
        } catch (const DeviceError& error) {
            diagnostics.note("", fmt::format("{} runs without sub-groups: {}", card.id(), error.what()));
        }
    }
    if (!queue) queue = open_queue(card, Lanes::Single, diagnostics, show);
    return std::make_unique<GpuDevice>(std::move(queue), tunables);
}

}  // namespace glint
