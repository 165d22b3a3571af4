#pragma once

#include <map>
#include <mutex>

#include "device/opencl/cards.h"
#include "device/opencl/modules.h"
#include "device/opencl/program_cache.h"

namespace glint::opencl {

/// A device's context and its compiled kernels, which all its queues share. Any thread may call.
class Programs {
public:
    Programs(const Card& card, Lanes lanes);

    cl_context context() const { return context_.get(); }
    Lanes lanes() const { return lanes_; }

    /// Compiles what the cache lacks, so that no render waits for the compiler.
    void compile_missing(Diagnostics& diagnostics, const ShowCompiling& show);
    /// Null for a kernel that this device goes without.
    KernelObject make_kernel(const std::string& name);

private:
    ProgramCache::Key key_of(const Module& module) const;
    void build(cl_program program, const Module& module) const;
    Program from_binary(const Module& module, const std::string& binary) const;
    Program from_spirv(const Module& module) const;
    void keep(const Module& module, cl_program program, std::string_view otherwise = {});
    Program obtain(const Module& module);
    cl_program program_of(const Module& module);
    bool is_known(const Module& module);
    void add_notes(Diagnostics& diagnostics);

    Card card_;
    Lanes lanes_;
    std::vector<Module> modules_;
    Context context_;
    ProgramCache cache_;

    std::mutex mutex_;
    std::map<std::string, Program> programs_;
    std::string cache_problem_ = cache_.problem();
};

}  // namespace glint::opencl
