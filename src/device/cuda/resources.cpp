#include "device/cuda/resources.h"

namespace glint::cuda {

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    return Stream(stream);
}

Event make_event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), "create an event");
    return Event(event);
}

PinnedMemory make_pinned(size_t bytes) {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocDefault), "pin host memory");
    return PinnedMemory(memory);
}

Graph capture_graph(cudaStream_t stream, const std::function<void()>& enqueue) {
    using Template = Owned<cudaGraph_t, cudaGraphDestroy>;
    // In this mode other threads, which drive other GPUs, stay free to allocate.
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a graph");
    cudaGraph_t captured = nullptr;
    try {
        enqueue();
    } catch (...) {
        if (cudaStreamEndCapture(stream, &captured) == cudaSuccess) tolerate(cudaGraphDestroy(captured));
        throw;
    }
    check(cudaStreamEndCapture(stream, &captured), "end a graph");
    const Template owner(captured);
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiateWithFlags(&graph, captured, 0), "build a graph");
    return Graph(graph);
}

MemoryLeft memory_left_on_current_card() {
    MemoryLeft memory{};
    check(cudaMemGetInfo(&memory.free, &memory.total), "ask for the GPU's free memory");
    return memory;
}

}  // namespace glint::cuda
