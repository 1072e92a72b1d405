// Failures that a user can act on. The message names the place and the cause, and stands on its own.
#pragma once

#include <stdexcept>
#include <string>

namespace pragmatte {

/// A bad graph, operator or file.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A failure that belongs to one node: `node "warm": ...`.
class NodeError : public Error {
public:
    NodeError(const std::string& node, const std::string& cause)
        : Error("node \"" + node + "\": " + cause), node_(node), cause_(cause)
    {
    }
    const std::string& node() const { return node_; }
    const std::string& cause() const { return cause_; }

private:
    std::string node_;
    std::string cause_;
};

/// Runs `work`, and has its Error name the node unless it names one already.
template <class Work>
auto naming_node(const std::string& node, const Work& work)
{
    try {
        return work();
    } catch (const NodeError&) {
        throw;
    } catch (const Error& problem) {
        throw NodeError(node, problem.what());
    }
}

/// The device or its memory failed, so the same work may succeed elsewhere.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The work was too large. The device is as good as it was.
class OutOfMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

} // namespace pragmatte
