#include "host/io/piped_process.h"

#include "host/core/base/files.h"
#include "host/core/base/process.h"
#include "host/io/failure.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

namespace pragmatte {
namespace {

/// Repeats `step` until all the bytes have gone through.
template <class Byte, class Step>
bool transfer(std::span<Byte> bytes, const Step& step)
{
    while (!bytes.empty()) {
        const ssize_t count = step(bytes);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        bytes = bytes.subspan(count < 0 ? 0 : count);
    }
    return true;
}

} // namespace

PipedProcess::PipedProcess(const std::vector<std::string>& command, Stream stream)
{
    // Unlike a pipe, a socket can report a reader's death without raising SIGPIPE.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        throw_system_error();
    try {
        const MemoryFile unused;
        const bool to_input = stream == Stream::ToInput;
        child_ = start_process(command, {to_input ? ends[1] : unused.descriptor(),
                                         to_input ? unused.descriptor() : ends[1], errors_.descriptor()});
    } catch (...) {
        close(ends[0]);
        close(ends[1]);
        throw;
    }
    close(ends[1]);
    socket_ = ends[0];
}

PipedProcess::~PipedProcess()
{
    if (child_ != 0)
        kill(child_, SIGKILL);
    finish();
}

bool PipedProcess::write(std::span<const std::byte> bytes)
{
    return transfer(bytes, [&](auto rest) { return send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL); });
}

bool PipedProcess::read(std::span<std::byte> bytes)
{
    return transfer(bytes, [&](auto rest) { return recv(socket_, rest.data(), rest.size(), MSG_WAITALL); });
}

bool PipedProcess::finish()
{
    if (child_ == 0)
        return false;
    close(std::exchange(socket_, -1));
    return wait_for_process(std::exchange(child_, 0)) == 0;
}

std::string PipedProcess::errors() const
{
    return read_file(errors_.path());
}

} // namespace pragmatte
