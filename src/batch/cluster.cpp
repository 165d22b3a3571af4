#include "batch/cluster.h"

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/shared_library.h"
#include "base/stopwatch.h"

namespace glint {
namespace {

SharedLibrary open_module() {
    const std::filesystem::path folder = program_path().parent_path();
    const std::filesystem::path name = "libglint-mpi.so";
    try {
        // Open MPI's own plug-ins need its symbols to be global.
        return SharedLibrary({folder / name, folder / ".." / name, folder / "../lib/glint" / name}, /*global=*/true);
    } catch (const DeviceError& error) {
        throw DeviceError(std::string("--mpi needs MPI: install libopenmpi-dev and openmpi-bin, and build again (") +
                          error.what() + ")");
    }
}

}  // namespace

Cluster::Cluster() : transport_(open_module().function<MpiTransport*()>("glint_start_mpi")()) {
    if (!transport_) throw DeviceError("this MPI does not offer MPI_THREAD_SERIALIZED");
}

Cluster::~Cluster() {
    // A helper that fails leaves without a word, and mpirun ends the others.
    if (rank() != 0 && std::uncaught_exceptions() > 0) return;
    for (int other = 1; rank() == 0 && other < size(); ++other) send(other, std::string(kDismissal));
    while (rank() == 0 && sending()) std::this_thread::yield();
    transport_->finish();
}

void Cluster::send(int rank, std::string message) {
    const std::scoped_lock lock(mutex_);
    transport_->send(rank, std::move(message));
}

bool Cluster::sending() {
    const std::scoped_lock lock(mutex_);
    return transport_->sending();
}

std::optional<std::string> Cluster::try_receive(int rank) {
    const std::scoped_lock lock(mutex_);
    return transport_->try_receive(rank);
}

std::string Cluster::receive(int rank) {
    const Stopwatch watch;
    while (true) {
        if (std::optional<std::string> message = try_receive(rank)) return std::move(*message);
        // The delay stays a small part of the wait. A long message moves only while we keep calling.
        const double pause = sending() ? 0 : std::min(watch.seconds() / 100, 0.002);
        std::this_thread::sleep_for(std::chrono::duration<double>(1e-6 + pause));
    }
}

}  // namespace glint
