#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace glint {

/// Union-find. A set's root is its lowest member.
class DisjointSets {
public:
    explicit DisjointSets(size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

    uint32_t root(uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(uint32_t a, uint32_t b) {
        a = root(a);
        b = root(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace glint
