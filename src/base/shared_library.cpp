#include "base/shared_library.h"

#include <dlfcn.h>

#include "base/error.h"

namespace glint {

SharedLibrary::SharedLibrary(const std::vector<std::filesystem::path>& candidates, bool global) {
    for (const std::filesystem::path& file : candidates) {
        std::error_code ignored;
        if (file.has_parent_path() && !exists(file, ignored)) continue;
        handle_ = dlopen(file.c_str(), RTLD_NOW | (global ? RTLD_GLOBAL : RTLD_LOCAL));
        if (handle_ == nullptr) throw DeviceError(dlerror());
        return;
    }
    throw DeviceError(candidates.front().string() + " does not exist");
}

void* SharedLibrary::symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw DeviceError(dlerror());
    return address;
}

std::filesystem::path program_path() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace glint
