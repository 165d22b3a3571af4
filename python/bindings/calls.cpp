#include "calls.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace bindings {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Call {
    Clock::time_point checked = Clock::now();
    std::exception_ptr raised;
    std::vector<std::pair<bool, std::string>> messages;
};
thread_local Call* current = nullptr;

std::atomic<int> running = 0;
/// The one that runs the interpreter's exit handlers. Python would end any other in the middle of our code.
std::atomic<std::thread::id> exiting_thread;

bool must_stop() { return exiting_thread != std::thread::id() && exiting_thread != std::this_thread::get_id(); }

bool is_interrupted() {
    // Taking the lock from a busy thread takes 5 ms.
    if (current != nullptr && Clock::now() - current->checked > 50ms) {
        call_back([] {
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
        });
        current->checked = Clock::now();
    }
    return must_stop() || (current != nullptr && current->raised);
}

void stop_other_threads() {
    exiting_thread = std::this_thread::get_id();
    const nb::gil_scoped_release release;
    while (running > 0) std::this_thread::sleep_for(5ms);
}

void set_error(const std::exception_ptr& thrown, void*) {
    const auto raise = [](const char* type, const std::exception& error) {
        PyErr_SetObject(nb::module_::import_("glint._errors").attr(type).ptr(), to_text(error.what()).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const glint::Interrupted&) {
        PyErr_SetNone(PyExc_SystemExit);
    } catch (const glint::InputError& error) {
        raise("InputError", error);
    } catch (const std::runtime_error& error) {
        raise("DeviceError", error);
    }
}

}  // namespace

nb::str to_text(std::string_view text) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "backslashreplace"));
}

void call_back(const std::function<void()>& python) {
    if (current->raised || must_stop()) return;
    const nb::gil_scoped_acquire acquire;
    try {
        python();
    } catch (const nb::python_error&) {
        current->raised = std::current_exception();
    }
}

void run_unlocked(const std::function<void()>& work) {
    if (must_stop()) throw glint::Interrupted();
    Call call;
    Call* const outer = std::exchange(current, &call);
    ++running;
    try {
        const nb::gil_scoped_release release;
        work();
    } catch (...) {
        if (!call.raised) call.raised = std::current_exception();
    }
    --running;
    current = outer;
    for (const auto& [is_warning, text] : call.messages)
        nb::module_::import_("glint._errors").attr("tell")(is_warning, to_text(text));
    if (call.raised) std::rethrow_exception(call.raised);
}

void bind_calls(nb::module_& module) {
    const auto keep = [](bool is_warning, const std::string& text) {
        current->messages.emplace_back(is_warning, text);
    };
    glint::set_handlers({.message = keep, .interrupted = is_interrupted});
    nb::register_exception_translator(set_error);
    pthread_atfork(nullptr, nullptr, [] { running = current != nullptr ? 1 : 0; });
    module.def("stop_other_threads", stop_other_threads);
}

}  // namespace bindings
