#pragma once

#include "kernels/geometry/tracer.h"
#include "kernels/gpu/vendor.h"

namespace glint::gpu {

/// Local memory for a ShortStack. It is a separate object since an array that is indexed at run time takes everything
/// in the same object out of registers.
using StackOverflow = WorkGroup[kTraversalStackSize];

/// A traversal stack whose first entries, which are all that most rays use, lie in shared memory. Entry k of all
/// threads is one row, so a warp's accesses have no bank conflicts whatever the depth of each lane.
class ShortStack {
public:
    GLINT_DEVICE ShortStack(const Wave& wave, StackOverflow& overflow)
        : shared_(thread_in_block()), overflow_(overflow), shared_entries_(wave.shared_stack_entries) {}

    GLINT_HD void push(WorkGroup group) {
        if (size_ < shared_entries_) {
            shared_.set(size_ * kBlockSize, group);
        } else {
            overflow_[size_] = group;
        }
        ++size_;
    }

    GLINT_HD WorkGroup pop() {
        --size_;
        if (size_ < shared_entries_) return shared_.get(size_ * kBlockSize);
        return overflow_[size_];
    }

    GLINT_HD uint32_t size() const { return size_; }
    GLINT_HD void clear() { size_ = 0; }

private:
    SharedStacks shared_;
    WorkGroup* overflow_;
    uint32_t shared_entries_;
    uint32_t size_ = 0;
};

/// The Tracer for kernels in which each thread finishes a ray by itself.
struct CountingTracer {
    BvhTracer<true, ShortStack> bvh;
    uint32_t rays = 0;

    GLINT_HD Hit closest(const Ray& ray) {
        ++rays;
        return bvh.closest(ray);
    }

    GLINT_HD bool occluded(const Ray& ray) {
        ++rays;
        return bvh.occluded(ray);
    }
};

}  // namespace glint::gpu
