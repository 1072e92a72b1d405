// One form of message for whatever goes wrong with a file: `cannot read "a.exr": CAUSE`.
#pragma once

#include "host/core/base/cancellation.h"
#include "host/core/base/error.h"

#include <cerrno>
#include <new>
#include <string>
#include <system_error>

namespace pragmatte {

[[noreturn]] inline void throw_system_error(int code = errno)
{
    throw Error(std::generic_category().message(code));
}

[[noreturn]] inline void throw_changed_file()
{
    throw Error("it changed while it was being read");
}

/// Runs `work`, and turns its failure into an Error that names the file. Cancellation and a lack of memory are not the
/// file's fault, and pass.
template <class Work>
auto naming_file(const char* verb, const std::string& path, const Work& work)
{
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const DeviceError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(std::string("not enough memory to ") + verb + " \"" + path + "\"");
    } catch (const std::exception& problem) {
        throw Error(std::string("cannot ") + verb + " \"" + path + "\": " + problem.what());
    }
}

} // namespace pragmatte
