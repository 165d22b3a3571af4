// One image of a test, by glint or by the test's command.
#pragma once

#include "regression/scene_facts.h"
#include "regression/suite.h"
#include "render/renderer.h"
#include "staging/import_cache.h"

namespace glint {

struct TestRender {
    Image image;
    ImageEncoding encoding;
    std::vector<std::string> warnings;
    std::vector<std::string> lost_files;
    SceneFacts facts;  ///< Without the inputs, whose checksums are seldom needed.
    std::vector<std::filesystem::path> inputs;
    Subject subject;
};

/// Thrown when `RenderHooks::interrupted` has said so.
struct Interrupted : std::exception {};

/// Writes nothing. `options` stand in for the test's.
TestRender render_with_glint(const SuiteTest& test, RenderOptions options, Renderer& renderer, ImportCache& cache,
                             RenderHooks hooks);

/// Runs in `folder`. If the command fails, the InputError has the end of its output in further lines.
TestRender render_with_command(const SuiteTest& test, uint32_t seed, const std::filesystem::path& folder,
                               const std::function<bool()>& interrupted);

}  // namespace glint
