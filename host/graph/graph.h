// A graph as its file states it: plain data, which may name operators and parameters that do not exist.
#pragma once

#include "host/base/value.h"

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

struct Node {
    std::string op;
    /// Names of nodes; an open input is empty.
    std::vector<std::string> inputs;
    std::string mask;
    /// An object: only what the user has set.
    Value params = Value::Object{};
    std::optional<std::array<double, 2>> at;
    /// An object of the keys that have no field here, which saving keeps.
    Value extra = Value::Object{};

    bool operator==(const Node&) const = default;
};

struct Graph {
    /// Where relative paths start from; empty for a graph that was never saved.
    std::string file;
    Value project = Value::Object{};
    std::map<std::string, Node, std::less<>> nodes;
    Value extra = Value::Object{};

    bool operator==(const Graph&) const = default;
};

} // namespace pragmatte
