// A library that is loaded at run time, and stays loaded.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

namespace pragmatte {

class SharedLibrary {
public:
    /// The first of the files that loads. Throws DeviceError, which calls it by `description` and the last file.
    SharedLibrary(std::string description, const std::vector<std::string>& files);

    /// Where it was found.
    std::string file() const;
    /// Throws DeviceError.
    void* symbol(const char* name) const;

private:
    std::string description_;
    void* handle_ = nullptr;
};

} // namespace pragmatte

#define PRAGMATTE_QUOTE(text) #text

/// Declares the member `member` of a struct with a `library`: a pointer to `function`. CUDA's headers turn some names
/// into versioned ones with macros, which have expanded by the time that the name is quoted.
#define PRAGMATTE_IMPORT(member, function)                                                                             \
    std::add_pointer_t<decltype(function)> member /* NOLINT(bugprone-macro-parentheses): a name */ =                   \
        reinterpret_cast<std::add_pointer_t<decltype(function)>>(library.symbol(PRAGMATTE_QUOTE(function)))
