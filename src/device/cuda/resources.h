// Owners of what the CUDA runtime hands out.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include "device/cuda/errors.h"

namespace glint::cuda {

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { tolerate(Release(handle)); }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

Stream make_stream();
Event make_event(unsigned flags);
PinnedMemory make_pinned(size_t bytes);
/// Makes a graph of the work that `enqueue` gives the stream, without running it.
Graph capture_graph(cudaStream_t stream, const std::function<void()>& enqueue);

MemoryLeft memory_left_on_current_card();

}  // namespace glint::cuda
