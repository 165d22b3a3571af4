// This lowers the process's limit on memory, which the sanitizers cannot bear.
#include "base/free_memory.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

namespace glint::test {
namespace {

TEST(Memory, TheProcessesOwnLimitCounts) {
    constexpr uint64_t kLimit = 4'000'000'000;
    rlimit usual{};
    getrlimit(RLIMIT_DATA, &usual);
    const auto left_under = [&](uint64_t bytes) {
        const rlimit lower{bytes, usual.rlim_max};
        setrlimit(RLIMIT_DATA, &lower);
        const uint64_t left = free_memory().bytes;
        setrlimit(RLIMIT_DATA, &usual);
        return left;
    };
    EXPECT_LT(left_under(kLimit), kLimit);
    EXPECT_GT(free_memory().bytes, 0);
}

}  // namespace
}  // namespace glint::test
