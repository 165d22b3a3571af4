#pragma once

#include <cstdint>
#include <string>

namespace glint {

struct FreeMemory {
    uint64_t bytes;
    std::string limit;  ///< What sets it, such as "the container's limit".
};

/// How much more this process can take: the least that the machine, its control groups and its own limits leave.
FreeMemory free_memory();

/// Such as "12.3 kB" and "1.5 GB".
std::string bytes_text(uint64_t bytes);

}  // namespace glint
