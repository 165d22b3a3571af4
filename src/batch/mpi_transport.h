// The seam to the only code that links MPI. That is a module opened by `--mpi`, so glint starts without MPI's
// libraries and runs where there are none.
#pragma once

#include <optional>
#include <string>

namespace glint {

/// Used by one thread at a time. Messages between two ranks arrive in order. A failure of MPI ends all ranks.
class MpiTransport {
public:
    virtual ~MpiTransport() = default;
    virtual int rank() const = 0;
    virtual int size() const = 0;
    /// Never waits: the message leaves during this and later calls.
    virtual void send(int rank, std::string message) = 0;
    virtual bool sending() = 0;
    virtual std::optional<std::string> try_receive(int rank) = 0;
    /// Waits for the other ranks to do the same.
    virtual void finish() = 0;
};

/// Null if this MPI cannot be called from several threads in turn.
extern "C" __attribute__((visibility("default"))) MpiTransport* glint_start_mpi();

}  // namespace glint
