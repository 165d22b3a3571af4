// The SPIR-V that the build put into the program: a module for each kernel, in two variants.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glint::opencl {

/// What a warp is.
enum class Lanes { Single, SubGroup };

struct Module {
    std::string kernel;
    std::string name;  ///< With the variant.
    std::string_view compressed;

    /// The scheduler can do without these.
    bool is_optional() const { return kernel.starts_with("Fused"); }
    std::string spirv(bool for_intel_gpu = false) const;
};

std::vector<Module> modules(Lanes lanes);

}  // namespace glint::opencl
