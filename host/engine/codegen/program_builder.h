// Puts operators' sources together, each in a namespace of its own inside that of its precision.
#pragma once

#include "host/core/device/device.h"
#include "host/engine/stage/stage.h"
#include "host/graph/operator.h"

#include <string>
#include <vector>

namespace pragmatte {

class ProgramBuilder {
public:
    /// `headers` are resources, which follow ops/include and precede the operators.
    explicit ProgramBuilder(std::vector<std::string> headers) : headers_(std::move(headers)) {}

    /// The qualified name of the call's function.
    std::string add(const Call& call);

    /// `body` comes last, in the namespace `pragmatte`. An error in an operator is reported at the author's line.
    Program finish(std::string body, FloatMode float_mode) const;

private:
    /// The same file is pasted again for another precision, or other inputs if it asks which are connected.
    struct Instance {
        OperatorHandle op;
        Precision precision;
        unsigned connected;

        bool operator==(const Instance&) const = default;
    };

    static std::string source_of(const Instance& instance, std::size_t number);

    std::vector<std::string> headers_;
    std::vector<Instance> instances_;
};

} // namespace pragmatte
