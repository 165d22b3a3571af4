#include "device/opencl/programs.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

#include "base/free_memory.h"
#include "base/stopwatch.h"
#include "base/text.h"

namespace glint::opencl {
namespace {

constexpr std::chrono::milliseconds kTick{100};
/// What Intel's compiler takes for the largest kernel.
constexpr uint64_t kCompilerBytes = uint64_t{3} << 29;
constexpr size_t kLongestLog = 2000;

/// What the cache holds for an optional kernel in place of a program.
constexpr std::string_view kUnfinishedOnce = "?", kGivenUp = "";

bool is_binary(const std::optional<std::string>& entry) {
    return entry && entry != kUnfinishedOnce && entry != kGivenUp;
}

struct BuildFailure : DeviceError {
    using DeviceError::DeviceError;
};

Context make_context(const Card& card) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(card.platform), 0};
    return create<Context>("use " + card.id(), cl().CreateContext, properties, 1, &card.device, nullptr, nullptr);
}

std::string binary_of(cl_program program) {
    constexpr const char* kAction = "hand over a compiled kernel";
    std::string binary(ask<size_t>(kAction, cl().GetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* place = binary.data();
    check(cl().GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place), nullptr),
          kAction);
    return binary;
}

/// Calls `work` for each module on several threads, and `tick` with the share that is done on this one.
void for_each_at_once(const std::vector<const Module*>& modules, const std::function<void(const Module&)>& work,
                      const std::function<void(double)>& tick) {
    size_t total = 0;
    for (const Module* module : modules) total += module->compressed.size();
    std::atomic<size_t> next = 0, done = 0;
    const auto or_stop_all = [&](const auto& step) {
        try {
            step();
        } catch (...) {
            next = modules.size();
            throw;
        }
    };
    const auto take_turns = [&] {
        for (size_t i = next++; i < modules.size(); i = next++) {
            or_stop_all([&] { work(*modules[i]); });
            done += modules[i]->compressed.size();
        }
    };
    const uint64_t threads =
        std::min<uint64_t>(std::thread::hardware_concurrency(), free_memory().bytes / kCompilerBytes);
    std::vector<std::future<void>> workers(std::clamp<uint64_t>(threads, 1, modules.size()));
    for (auto& worker : workers) worker = std::async(std::launch::async, take_turns);
    for (auto& worker : workers) {
        while (worker.wait_for(kTick) != std::future_status::ready)
            or_stop_all([&] { tick(double(done) / double(total)); });
        worker.get();
    }
}

}  // namespace

Programs::Programs(const Card& card, Lanes lanes)
    : card_(card), lanes_(lanes), modules_(modules(lanes)), context_(make_context(card)) {
    // The largest come first, so that no thread is left with one at the end. Those that may never finish come last.
    std::ranges::sort(modules_, {}, [](const Module& module) {
        return std::pair(module.is_optional(), -std::ssize(module.compressed));
    });
}

ProgramCache::Key Programs::key_of(const Module& module) const {
    return {module.name,
            fmt::format("{}\n{} {:08x}", card_.identity, module.compressed.size(), checksum(module.compressed))};
}

void Programs::build(cl_program program, const Module& module) const {
    const cl_int error = cl().BuildProgram(program, 1, &card_.device, card_.build_options.c_str(), nullptr, nullptr);
    const std::string action = "compile the kernel " + module.kernel;
    if (error != CL_BUILD_PROGRAM_FAILURE) return check(error, action);
    const auto log = ask<std::string>(action, cl().GetProgramBuildInfo, program, card_.device, CL_PROGRAM_BUILD_LOG);
    throw BuildFailure(
        fmt::format("OpenCL could not {}: {}\n{}", action, explain(error), trim(log).substr(0, kLongestLog)));
}

/// Null if the driver refuses it, as after an update that kept its version.
Program Programs::from_binary(const Module& module, const std::string& binary) const {
    const size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    try {
        auto program = create<Program>("load a kernel", cl().CreateProgramWithBinary, context(), 1, &card_.device,
                                       &size, &bytes, nullptr);
        build(program.get(), module);
        return program;
    } catch (const DeviceError&) {
        return nullptr;
    }
}

Program Programs::from_spirv(const Module& module) const {
    const std::string spirv = module.spirv(card_.is_intel_gpu);
    auto program = create<Program>("read the kernel " + module.kernel, cl().CreateProgramWithIL, context(),
                                   spirv.data(), spirv.size());
    build(program.get(), module);
    return program;
}

void Programs::keep(const Module& module, cl_program program, std::string_view otherwise) {
    if (!cache_.problem().empty()) return;
    try {
        const std::string binary = program != nullptr ? binary_of(program) : std::string(otherwise);
        if (program != nullptr && binary.empty()) throw DeviceError("the driver does not hand them over");
        cache_.write(key_of(module), binary);
    } catch (const std::runtime_error& error) {
        const std::scoped_lock lock(mutex_);
        cache_problem_ = error.what();
    }
}

Program Programs::obtain(const Module& module) {
    const ProgramCache::Key key = key_of(module);
    const auto take_turn = [&] {
        for (; cache_.problem().empty(); std::this_thread::sleep_for(kTick)) {
            if (std::optional<FileLock> lock = cache_.try_lock(key)) return lock;
        }
        return std::optional<FileLock>();
    };
    const std::optional<FileLock> lock = take_turn();
    const std::optional<std::string> entry = cache_.read(key);
    if (is_binary(entry)) {
        if (Program program = from_binary(module, *entry)) return program;
    }
    if (module.is_optional()) {
        if (entry == kGivenUp) return nullptr;
        // The compiler may crash, or be stopped because it never ends. Once could be chance.
        keep(module, nullptr, entry == kUnfinishedOnce ? kGivenUp : kUnfinishedOnce);
    }
    try {
        Program program = from_spirv(module);
        keep(module, program.get());
        return program;
    } catch (const DeviceError& error) {
        if (!module.is_optional()) throw;
        keep(module, nullptr, dynamic_cast<const BuildFailure*>(&error) != nullptr ? kGivenUp : kUnfinishedOnce);
        return nullptr;
    }
}

cl_program Programs::program_of(const Module& module) {
    std::unique_lock lock(mutex_);
    if (!programs_.contains(module.kernel)) {
        lock.unlock();
        Program program = obtain(module);
        lock.lock();
        programs_.try_emplace(module.kernel, std::move(program));
    }
    return programs_.at(module.kernel).get();
}

bool Programs::is_known(const Module& module) {
    const std::scoped_lock lock(mutex_);
    return programs_.contains(module.kernel) || is_binary(cache_.read(key_of(module)));
}

void Programs::compile_missing(Diagnostics& diagnostics, const ShowCompiling& show) {
    std::vector<const Module*> missing;
    for (const Module& module : modules_) {
        if (!is_known(module)) missing.push_back(&module);
    }
    if (!missing.empty()) {
        const Stopwatch watch;
        const std::string what = "compiling kernels for " + card_.id();
        for_each_at_once(
            missing, [&](const Module& module) { program_of(module); },
            [&](double fraction) {
                if (show) show({what, fraction, watch.seconds()});
            });
        cache_.prune();
    }
    add_notes(diagnostics);
}

void Programs::add_notes(Diagnostics& diagnostics) {
    const std::scoped_lock lock(mutex_);
    if (!cache_problem_.empty())
        diagnostics.note("", "compiled kernels are not kept for the next run: " + cache_problem_);
    for (const auto& [kernel, program] : programs_) {
        if (program) continue;
        diagnostics.note(
            "",
            fmt::format("{} runs without the kernel {}, which its driver did not compile; to try again, delete {}/{}.*",
                        card_.id(), kernel, cache_.folder().string(), kernel));
    }
}

KernelObject Programs::make_kernel(const std::string& name) {
    const auto module = std::ranges::find(modules_, name, &Module::kernel);
    cl_program program = module != modules_.end() ? program_of(*module) : nullptr;
    return program != nullptr
               ? create<KernelObject>("load the kernel " + name, cl().CreateKernel, program, name.c_str())
               : nullptr;
}

}  // namespace glint::opencl
