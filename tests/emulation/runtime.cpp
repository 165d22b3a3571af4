// Devices, settings and injected failures.
#include "emulation/runtime.h"

#include <fcntl.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace glint::emulation {
namespace {

thread_local int open_ranges = 0;

std::string variable(const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? text : "";
}

template <class T>
void read_variable(const char* name, T& value, T unit = 1) {
    const std::string text = variable(name);
    if (text.empty()) return;
    char* end = nullptr;
    value = T(std::strtoll(text.c_str(), &end, 10)) * unit;
    require(*end == 0, std::string(name) + " must be a whole number");
}

std::optional<Failure> parse_failure(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const size_t first = text.find(':'), last = text.rfind(':');
    require(first != last, "GLINT_EMULATED_FAIL must be CALL:NTH:ERROR");
    return Failure{text.substr(0, first), std::stoull(text.substr(first + 1)), std::stoi(text.substr(last + 1))};
}

bool is_sticky(int error) { return error == 700 || error == 702 || error == 710 || (error >= 714 && error <= 719); }

bool claim_marker(const std::string& path) {
    if (path.empty()) return true;
    const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0644);
    return file >= 0 && close(file) == 0;
}

template <class Map, class Value>
void write_object(std::ostream& out, const char* name, const Map& map, Value value) {
    out << ",\n  \"" << name << "\": {";
    const char* separator = "";
    for (const auto& [key, entry] : map) out << std::exchange(separator, ", ") << '"' << key << "\": " << value(entry);
    out << "}";
}

void write_counts(const Counts& counts, const std::string& path) {
    std::ofstream out(path);
    out << "{\n  \"streamed_bytes\": " << counts.streamed_bytes;
    write_object(out, "active_lanes_per_warp", counts.lanes, [](const LaneCount& lanes) { return lanes.per_warp(); });
    write_object(out, "warp_steps", counts.lanes, [](const LaneCount& lanes) { return lanes.total / 32; });
    write_object(out, "calls", counts.calls, std::identity());
    out << "\n}\n";
}

cudaError_t device_error(int device) {
    const Settings& settings = runtime().settings;
    if (settings.driver_version / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
    if (settings.devices == 0) return cudaErrorNoDevice;
    return device >= 0 && device < settings.devices ? cudaSuccess : cudaErrorInvalidDevice;
}

}  // namespace

Runtime::Runtime()
    : failure(parse_failure(variable("GLINT_EMULATED_FAIL"))), failure_marker(variable("GLINT_EMULATED_FAIL_ONCE")) {
    read_variable("GLINT_EMULATED_DEVICES", settings.devices);
    read_variable("GLINT_EMULATED_MEMORY_MB", settings.memory_bytes, size_t(1) << 20);
    read_variable("GLINT_EMULATED_DRIVER", settings.driver_version);
    read_variable("GLINT_EMULATED_GL_DEVICE", settings.gl_device);
    read_variable("GLINT_EMULATED_THREADS", settings.threads);
    read_variable("GLINT_EMULATED_LANES", settings.lanes);
    read_variable("GLINT_EMULATED_SEED", settings.seed);
    read_variable("GLINT_EMULATED_RESERVED", settings.reserved_device);
    std::istringstream taken(variable("GLINT_EMULATED_TAKEN_MB"));
    for (std::string size; std::getline(taken, size, ',');) settings.taken_bytes.push_back(std::stoull(size) << 20);
}

Runtime::~Runtime() {
    if (const std::string path = variable("GLINT_EMULATED_COUNTS"); !path.empty()) write_counts(counts, path);
}

Runtime& runtime() {
    static Runtime state;
    return state;
}

int& current_device() {
    thread_local int device = 0;
    return device;
}

size_t bytes_left_by_others(int device) {
    const Settings& settings = runtime().settings;
    const size_t taken = size_t(device) < settings.taken_bytes.size() ? settings.taken_bytes[device] : 0;
    return settings.memory_bytes - std::min(taken, settings.memory_bytes);
}

void violation(std::string_view rule) {
    std::fprintf(stderr, "emulated CUDA: %.*s\n", int(rule.size()), rule.data());
    std::abort();
}

cudaError_t next_error(const char* call) {
    Runtime& state = runtime();
    const bool is_kernel = std::string_view(call) == "kernel";
    ++state.counts.calls[call];
    if (!is_kernel) ++state.counts.calls["*"];
    if (state.sticky != cudaSuccess) return state.sticky;

    std::optional<Failure>& failure = state.failure;
    const bool matches = failure && (failure->call == call || (failure->call == "*" && !is_kernel));
    if (!matches || --failure->nth > 0) return cudaSuccess;
    const auto error = cudaError_t(failure->error);
    failure.reset();
    if (!claim_marker(state.failure_marker)) return cudaSuccess;
    state.failure_happened = true;
    if (is_kernel || is_sticky(error)) state.sticky = error;
    return error;
}

void reset(const Settings& settings) {
    Runtime& state = runtime();
    const std::scoped_lock lock(state.mutex);
    state.settings = settings;
    state.counts = {};
    state.failure.reset();
    state.failure_happened = false;
    state.sticky = cudaSuccess;
    current_device() = 0;
}

void inject(const Failure& failure) {
    const std::scoped_lock lock(runtime().mutex);
    runtime().failure = failure;
    runtime().failure_happened = false;
}

bool failure_happened() {
    const std::scoped_lock lock(runtime().mutex);
    return runtime().failure_happened;
}

Counts counts() {
    const std::scoped_lock lock(runtime().mutex);
    return runtime().counts;
}

size_t live_resources() {
    const std::scoped_lock lock(runtime().mutex);
    return runtime().resources.size();
}

}  // namespace glint::emulation

using namespace glint::emulation;

const char* cudaGetErrorString(cudaError_t error) { return error == cudaSuccess ? "no error" : "emulated error"; }

cudaError_t cudaDriverGetVersion(int* version) {
    return call(__func__, [&] {
        *version = runtime().settings.driver_version;
        return cudaSuccess;
    });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return call(__func__, [&] {
        *version = CUDART_VERSION;
        return cudaSuccess;
    });
}

cudaError_t cudaGetDeviceCount(int* count) {
    return call(__func__, [&] {
        const cudaError_t error = device_error(0);
        if (error == cudaSuccess) *count = runtime().settings.devices;
        return error;
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return call(__func__, [&] {
        const cudaError_t error = device_error(device);
        if (error != cudaSuccess) return error;
        *properties = {"CUDA emulation (not a GPU)", runtime().settings.memory_bytes, 9, 0, kMultiprocessors,
                       kThreadsPerMultiprocessor};
        return cudaSuccess;
    });
}

cudaError_t cudaSetDevice(int device) {
    return call(__func__, [&] {
        if (const cudaError_t error = device_error(device); error != cudaSuccess) return error;
        // Since CUDA 12 this call makes the context, which needs the device and some of its memory.
        if (device == runtime().settings.reserved_device) return cudaErrorDevicesUnavailable;
        if (bytes_left_by_others(device) == 0) return cudaErrorMemoryAllocation;
        current_device() = device;
        return cudaSuccess;
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return call(__func__, [&] {
        require(kernel != nullptr, "the kernel is null");
        *attributes = {kMostThreadsPerBlock};
        return cudaSuccess;
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
    return call(__func__, [&] {
        require(kernel != nullptr && block_size > 0, "occupancy needs a kernel and a block size");
        // As if registers were scarce: small grids are quick to emulate.
        *blocks = shared_bytes > kSharedBytesPerBlock ? 0 : std::max(1, 128 / block_size);
        return cudaSuccess;
    });
}

int nvtxRangePushA(const char* /*name*/) { return open_ranges++; }

int nvtxRangePop() {
    require(open_ranges > 0, "an NVTX range was ended on a thread that began none");
    return --open_ranges;
}
