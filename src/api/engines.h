// What stays warm between a program's calls: each device with its compiled scene, and the probe.
#pragma once

#include <functional>

#include "probe/probe.h"
#include "render/renderer.h"
#include "staging/import_cache.h"

namespace glint::api {

class Engine {
public:
    /// Its pilots share the renderer's compiled scene.
    ImportCache& cache();
    /// Opens the device if need be.
    Renderer& renderer(const RenderOptions& options);
    void close();

private:
    std::shared_ptr<CompiledScene> compiled_;
    ImportCache cache_;
    std::unique_ptr<Renderer> renderer_;
    std::string opened_with_;
};

/// Both wait their turn, and throw Interrupted if they are meanwhile. A failure leaves nothing half built.
void with_engine(const RenderOptions& options, const std::function<void(Engine&)>& work);
void with_probe(const glint::Scene& scene, const std::function<void(const Probe&)>& work);

}  // namespace glint::api
