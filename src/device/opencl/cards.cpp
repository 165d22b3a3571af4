#include "device/opencl/cards.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"

namespace glint::opencl {
namespace {

constexpr cl_uint kIntel = 0x8086;

template <class T = std::string>
T about(cl_device_id device, cl_device_info what) {
    return ask<T>("describe the device", cl().GetDeviceInfo, device, what);
}

bool lists(const std::string& words, std::string_view word) {
    return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

/// 21 for "OpenCL 2.1 ...", the form that the specification prescribes.
int version_number(const std::string& text) {
    return text.size() >= 10 && text.starts_with("OpenCL ") ? 10 * (text[7] - '0') + text[9] - '0' : 0;
}

/// Later versions have queries that earlier ones refuse, so the order matters.
std::string what_it_lacks(cl_device_id device) {
    const std::string version = about(device, CL_DEVICE_VERSION);
    if (version_number(version) < 21) return fmt::format("it has {}, and glint needs 2.1 or later", trim(version));
    if (!lists(about(device, CL_DEVICE_IL_VERSION), "SPIR-V_1.2")) return "its driver does not take SPIR-V 1.2";
    if (about<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "its driver says that it is not available";
    if (about<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "its driver has no compiler";
    if (about(device, CL_DEVICE_PROFILE) != "FULL_PROFILE") return "it has only the embedded profile's arithmetic";
    if (about<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) != 64 ||
        about<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE)
        return "it is not a 64-bit, little-endian device";
    if (version_number(version) >= 30) {
        if (about<cl_bool>(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) == CL_FALSE)
            return "its driver has no generic address space";
        if ((about<cl_bitfield>(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & CL_DEVICE_ATOMIC_SCOPE_DEVICE) == 0)
            return "its atomic operations do not reach across work-groups";
    }
    const std::string extensions = about(device, CL_DEVICE_EXTENSIONS);
    if (!lists(extensions, "cl_khr_int64_base_atomics") || !lists(extensions, "cl_khr_int64_extended_atomics"))
        return "it has no 64-bit atomic operations";
    if (about<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < kBlockSize)
        return fmt::format("its work-groups hold fewer than {} items", kBlockSize);
    return "";
}

void describe(Card& card, const OpenClPlatform& platform) {
    cl_device_id device = card.device;
    card.name = trim(about(device, CL_DEVICE_NAME));
    card.driver_version = trim(about(device, CL_DRIVER_VERSION));
    card.is_gpu = (about<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    card.memory_bytes = about<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    card.problem = what_it_lacks(device);
    if (!card.problem.empty()) return;

    const std::string extensions = about(device, CL_DEVICE_EXTENSIONS);
    card.is_intel_gpu = card.is_gpu && about<cl_uint>(device, CL_DEVICE_VENDOR_ID) == kIntel;
    // Intel's compiler reads these once in a process, so every kernel gets them.
    card.build_options = card.is_intel_gpu ? GLINT_INTEL_OPTIONS : "";
    card.identity = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", platform.name, platform.version, card.name,
                                about(device, CL_DEVICE_VERSION), card.driver_version, extensions, card.build_options);
    card.compute_units = std::max(about<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
    // Intel counts execution units, each with eight threads of about 16 lanes. The others count whole cores.
    card.resident_threads = card.is_intel_gpu ? 128 : 1024;
    // Intel's older drivers list only SPIR-V 1.2, yet compile the instructions of these extensions.
    card.has_sub_groups = lists(extensions, "cl_khr_subgroup_ballot") && lists(extensions, "cl_khr_subgroup_shuffle") &&
                          (card.is_intel_gpu || lists(about(device, CL_DEVICE_IL_VERSION), "SPIR-V_1.3"));
    card.largest_buffer = about<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

/// For the functions that end with a count, a place for the list and one for its length.
template <class T>
std::vector<T> list(auto function, auto... arguments) {
    cl_uint count = 0;
    cl_int error = function(arguments..., 0, nullptr, &count);
    std::vector<T> entries(error == CL_SUCCESS ? count : 0);
    if (!entries.empty()) error = function(arguments..., count, entries.data(), nullptr);
    if (error != CL_SUCCESS) throw DeviceError(explain(error));
    return entries;
}

struct Census {
    OpenClReport report;
    std::vector<Card> cards;
};

void add_platform(Census& census, cl_platform_id id) {
    OpenClPlatform& platform = census.report.platforms.emplace_back();
    std::vector<cl_device_id> devices;
    try {
        platform.name = ask<std::string>("describe the platform", cl().GetPlatformInfo, id, CL_PLATFORM_NAME);
        platform.version = ask<std::string>("describe the platform", cl().GetPlatformInfo, id, CL_PLATFORM_VERSION);
        devices = list<cl_device_id>(cl().GetDeviceIDs, id, CL_DEVICE_TYPE_ALL);
        if (devices.empty()) platform.problem = explain(CL_DEVICE_NOT_FOUND);
    } catch (const DeviceError& error) {
        platform.problem = error.what();
    }
    for (cl_device_id device : devices) {
        Card card{{.index = int(census.cards.size())}, id, device};
        try {
            describe(card, platform);
        } catch (const DeviceError& error) {
            card.problem = error.what();
        }
        platform.cards.push_back(card);
        census.cards.push_back(card);
    }
}

std::string why_none_is_usable(const OpenClReport& report) {
    std::vector<std::string> reasons;
    for (const OpenClPlatform& platform : report.platforms) {
        if (!platform.problem.empty()) reasons.push_back(fmt::format("{}: {}", platform.name, platform.problem));
        for (const OpenClCard& card : platform.cards) {
            if (card.problem.empty()) return "";
            reasons.push_back(fmt::format("opencl:{} ({}): {}", card.index, card.name, card.problem));
        }
    }
    return reasons.empty() ? explain(CL_PLATFORM_NOT_FOUND_KHR) : fmt::format("{}", fmt::join(reasons, "; "));
}

Census take_census() {
    Census census;
    try {
        // A driver's threads do not survive a fork, and waiting for them would never end.
        static const pid_t first_user = getpid();
        if (getpid() != first_user) throw DeviceError("this process was forked from one that had used OpenCL");
        for (cl_platform_id platform : list<cl_platform_id>(cl().GetPlatformIDs)) add_platform(census, platform);
        census.report.problem = why_none_is_usable(census.report);
    } catch (const DeviceError& error) {
        census.report.problem = error.what();
    }
    return census;
}

}  // namespace

Card find_card(int index) {
    const Census census = take_census();
    if (census.cards.empty()) throw DeviceError(census.report.problem);
    if (size_t(index) >= census.cards.size())
        throw DeviceError(fmt::format("there is no opencl:{}; `glint devices` lists what there is", index));
    const Card& card = census.cards[index];
    if (!card.problem.empty()) throw DeviceError(fmt::format("{}: {}", card.id(), card.problem));
    return card;
}

}  // namespace glint::opencl

glint::OpenClReport glint::probe_opencl() { return opencl::take_census().report; }
