#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace glint {

/// A library that is optional at run time. Once opened it stays for the life of the process.
class SharedLibrary {
public:
    /// Opens the first of the files that exists; a bare name is left to the system's search. Throws a DeviceError.
    /// With `global`, its symbols and its dependencies' serve libraries opened later.
    explicit SharedLibrary(const std::vector<std::filesystem::path>& candidates, bool global = false);

    template <class Function>
    Function* function(const char* name) const {
        return reinterpret_cast<Function*>(symbol(name));
    }

private:
    void* symbol(const char* name) const;

    void* handle_ = nullptr;
};

/// The running program's file.
std::filesystem::path program_path();

}  // namespace glint
