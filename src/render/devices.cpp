#include "render/devices.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "device/cuda/cuda_backend.h"
#include "render/device_team.h"

namespace glint {
namespace {

using Kind = DeviceChoice::Kind;
using Devices = std::vector<std::unique_ptr<Device>>;

/// A card with less of its memory free than this is taken only if no other has more.
constexpr double kRoomyShare = 0.5;

/// Slurm's comes last: ranks that mpirun starts inside a Slurm job all inherit the same one.
std::optional<size_t> local_rank() {
    for (const char* name :
         {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
        const char* text = std::getenv(name);
        if (const auto rank = parse_integer(text != nullptr ? text : ""); rank && *rank >= 0) return size_t(*rank);
    }
    return std::nullopt;
}

bool is_opencl(const DeviceChoice& choice) { return choice.kind == Kind::OpenCl || choice.kind == Kind::EveryOpenCl; }

/// The cards that the choice names, or else all that may work.
std::vector<int> candidates_among(const auto& cards, std::string_view vendor, const DeviceChoice& choice) {
    for (const int index : choice.cards) {
        if (size_t(index) >= cards.size())
            throw DeviceError(fmt::format("there is no {}:{}; `glint devices` lists what there is", vendor, index));
        if (!cards[index].problem.empty())
            throw DeviceError(fmt::format("{}:{}: {}", vendor, index, cards[index].problem));
    }
    if (!choice.cards.empty()) return choice.cards;
    std::vector<int> usable;
    for (const auto& card : cards) {
        if (card.problem.empty()) usable.push_back(card.index);
    }
    return usable;
}

std::vector<int> cuda_candidates(const DeviceChoice& choice) {
    const CudaReport report = probe_cuda();
    if (!report.problem.empty()) throw DeviceError(report.problem);
    return candidates_among(report.cards, "cuda", choice);
}

/// A runtime that is not a GPU is slower than the CPU back end, so it is taken only if OpenCL is asked for, and last.
std::vector<int> opencl_candidates(const DeviceChoice& choice) {
    const OpenClReport report = probe_opencl();
    if (!report.problem.empty()) throw DeviceError(report.problem);
    const std::vector<OpenClCard> cards = report.cards();
    std::vector<int> usable = candidates_among(cards, "opencl", choice);
    std::vector<int> gpus = usable;
    std::erase_if(gpus, [&](int index) { return choice.cards.empty() && !cards[index].is_gpu; });
    if (!gpus.empty()) return gpus;
    if (is_opencl(choice)) return usable;
    const auto gpu = std::ranges::find(cards, true, &OpenClCard::is_gpu);
    throw DeviceError(gpu != cards.end() ? fmt::format("opencl:{}: {}", gpu->index, gpu->problem)
                                         : "OpenCL has no GPU");
}

/// How to find and open one vendor's cards.
struct BackEnd {
    Kind kind;
    std::vector<int> (*candidates)(const DeviceChoice&);  ///< Opens none.
    std::function<std::unique_ptr<Device>(int)> open;
    double (*free_share)(int);
};

/// The ranks on one machine each try a card of their own first, and then those that other ranks are least likely to.
std::vector<int> in_order_of_preference(std::vector<int> cards) {
    if (const auto rank = local_rank()) {
        const auto own = cards.begin() + std::ptrdiff_t(*rank % cards.size());
        std::rotate(cards.begin(), own, own + 1);
        std::reverse(cards.begin() + 1, cards.end());
    }
    return cards;
}

/// Opens as many as are wanted. A card that is reserved or full is passed over with a note, unless all are.
Devices open_some(const BackEnd& back_end, const std::vector<int>& cards, size_t wanted, Diagnostics& diagnostics) {
    Devices opened;
    std::vector<std::string> refusals;
    const auto attempt = [&](const std::function<void()>& work) {
        try {
            work();
        } catch (const StickyDeviceError&) {
            throw;
        } catch (const DeviceError& error) {
            refusals.emplace_back(error.what());
        }
    };
    std::multimap<double, int, std::greater<>> crowded;
    for (const int index : cards) {
        if (opened.size() == wanted) break;
        attempt([&] {
            const double share = cards.size() > wanted ? back_end.free_share(index) : 1;
            if (share < kRoomyShare) {
                crowded.emplace(share, index);
            } else {
                opened.push_back(back_end.open(index));
            }
        });
    }
    for (const auto& card : crowded) {
        if (opened.size() < wanted) {
            attempt([&] { opened.push_back(back_end.open(card.second)); });
        } else {
            refusals.push_back(fmt::format("only {:.0f}% of GPU {}'s memory is free", 100 * card.first, card.second));
        }
    }
    if (opened.empty()) throw DeviceError(fmt::format("{}", fmt::join(refusals, "; ")));
    for (const std::string& refusal : refusals) diagnostics.note("", "passed over a card: " + refusal);
    return opened;
}

Devices open_cards(const BackEnd& back_end, const DeviceChoice& choice, Diagnostics& diagnostics) {
    const std::vector<int> cards = back_end.candidates(choice);
    if (choice.kind == Kind::EveryCuda || choice.kind == Kind::EveryOpenCl)
        return open_some(back_end, cards, cards.size(), diagnostics);
    if (choice.cards.empty()) return open_some(back_end, in_order_of_preference(cards), 1, diagnostics);
    Devices named;
    for (const int index : cards) named.push_back(back_end.open(index));
    return named;
}

/// Calls `use` with each back end that the choice allows, until one does not fail. Only `auto` outlives a failure.
Kind with_back_end(const DeviceChoice& choice, Diagnostics& diagnostics, const ShowCompiling& show,
                   const std::function<void(const BackEnd&)>& use) {
    const BackEnd cuda{Kind::Cuda, cuda_candidates, open_cuda_device, free_share_of_card};
    // OpenCL does not say what other programs hold.
    const BackEnd opencl{Kind::OpenCl, opencl_candidates,
                         [&](int index) { return open_opencl_device(index, diagnostics, show); },
                         [](int) { return 1.0; }};
    if (choice.kind != Kind::Auto) {
        if (choice.kind != Kind::Cpu) use(is_opencl(choice) ? opencl : cuda);
        return choice.kind;
    }
    std::vector<std::string> reasons;
    for (const BackEnd* back_end : {&cuda, &opencl}) {
        try {
            use(*back_end);
            if (!reasons.empty()) diagnostics.note("", "rendering through OpenCL: " + reasons.front());
            return back_end->kind;
        } catch (const DeviceError& error) {
            reasons.emplace_back(error.what());
        }
    }
    diagnostics.note("", fmt::format("rendering on the CPU: {}", fmt::join(reasons, "; ")));
    return Kind::Cpu;
}

}  // namespace

std::unique_ptr<Device> open_device(const RenderOptions& options, Diagnostics& diagnostics, const ShowCompiling& show) {
    const DeviceChoice choice = options.device.value_or(DeviceChoice{});
    Devices cards;
    with_back_end(choice, diagnostics, show,
                  [&](const BackEnd& back_end) { cards = open_cards(back_end, choice, diagnostics); });
    if (!cards.empty()) return make_team(std::move(cards));
    return open_cpu_device({options.threads.value_or(0), options.accel.value_or(faster_accelerator())});
}

Kind check_device(const RenderOptions& options, Diagnostics& diagnostics) {
    const DeviceChoice choice = options.device.value_or(DeviceChoice{});
    return with_back_end(choice, diagnostics, {}, [&](const BackEnd& back_end) { back_end.candidates(choice); });
}

}  // namespace glint
