#include "api/engines.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "api/file_cache.h"
#include "api/messages.h"
#include "glint/render.h"
#include "render/devices.h"
#include "settings/option_codecs.h"

namespace glint::api {
namespace {

/// For one thread at a time.
template <class T>
class Shared {
public:
    void use(const std::function<void(T&)>& work) {
        using namespace std::chrono_literals;
        if (user_ == std::this_thread::get_id())
            throw InputError("a render's callback cannot start another on its device");
        std::unique_lock lock(mutex_, std::defer_lock);
        while (!lock.try_lock_for(50ms)) {
            if (is_interrupted()) throw Interrupted();
        }
        const auto leave = [this](void*) { user_ = std::thread::id(); };
        const std::unique_ptr<void, decltype(leave)> leaving(this, leave);
        user_ = std::this_thread::get_id();
        if (!value_) value_ = std::make_unique<T>();
        try {
            work(*value_);
        } catch (const InputError&) {
            throw;
        } catch (const Interrupted&) {
            throw;
        } catch (...) {
            value_.reset();
            throw;
        }
    }

private:
    std::timed_mutex mutex_;
    std::atomic<std::thread::id> user_;
    std::unique_ptr<T> value_;
};

/// Never destroyed: at exit a GPU's runtime may have gone first, and after a fork its threads and locks are another's.
struct Process {
    const pid_t id = getpid();
    std::mutex mutex;
    std::map<std::string, Shared<Engine>> engines;  ///< By device.
    std::optional<DeviceChoice> automatic;
    Shared<Probe> probe;

    static Process& get() {
        static std::atomic<Process*> current = new Process;
        if (Process* known = current; known->id != getpid()) current.compare_exchange_strong(known, new Process);
        return *current;
    }

    /// `auto` shares the engine of what it comes to.
    Shared<Engine>& engine(const DeviceChoice& choice) {
        const std::scoped_lock lock(mutex);
        if (choice.kind == DeviceChoice::Kind::Auto && !automatic) {
            Diagnostics said_when_opened;
            automatic = DeviceChoice{check_device({}, said_when_opened)};
        }
        return engines[to_text(choice.kind != DeviceChoice::Kind::Auto ? choice : *automatic)];
    }
};

/// A minute of silence would look like a hang, so it speaks after two seconds, and then at each further quarter.
ShowCompiling show_compiling() {
    return [next = 0.0](const CompileProgress& progress) mutable {
        if (is_interrupted()) throw Interrupted();
        if (progress.seconds < 2 || progress.fraction < next) return;
        next = progress.fraction + 0.25;
        std::fprintf(stderr, "glint: %s: %.0f%%\n", progress.what.c_str(), 100 * progress.fraction);
    };
}

}  // namespace

ImportCache& Engine::cache() {
    if (!compiled_) compiled_ = std::make_shared<CompiledScene>(CompileOptions{.keep_unused_trees = true});
    cache_.share_compiled(compiled_);
    return cache_;
}

Renderer& Engine::renderer(const RenderOptions& options) {
    const std::string wanted =
        fmt::format("{} {}", options.threads.value_or(0), options.accel ? int(*options.accel) : -1);
    const bool fell_back = renderer_ && renderer_->device().id() == "cpu" && options.device &&
                           options.device->kind > DeviceChoice::Kind::Cpu;
    if (renderer_ && wanted == opened_with_ && !fell_back) return *renderer_;
    renderer_.reset();
    cache();
    Diagnostics said;
    renderer_ = std::make_unique<Renderer>(open_device(options, said, show_compiling()), compiled_);
    opened_with_ = wanted;
    tell(said);
    return *renderer_;
}

void Engine::close() {
    renderer_.reset();
    cache_ = {};
    compiled_.reset();
}

void with_engine(const RenderOptions& options, const std::function<void(Engine&)>& work) {
    Process::get().engine(options.device.value_or(DeviceChoice{})).use(work);
}

void with_probe(const glint::Scene& scene, const std::function<void(const Probe&)>& work) {
    Process::get().probe.use([&](Probe& probe) {
        probe.update(scene);
        work(probe);
    });
}

void release() {
    Process& process = Process::get();
    std::vector<Shared<Engine>*> engines;
    {
        const std::scoped_lock lock(process.mutex);
        for (auto& [device, engine] : process.engines) engines.push_back(&engine);
    }
    for (Shared<Engine>* engine : engines) engine->use(&Engine::close);
    process.probe.use([](Probe& probe) { probe = {}; });
    forget_files();
}

}  // namespace glint::api
