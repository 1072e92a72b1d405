// A kernel's arguments: the struct that its source declares and the bytes that the host passes, built together so that
// they cannot disagree.
#pragma once

#include "host/core/device/raster.h"
#include "host/engine/stage/stage.h"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

/// Whether menus, toggles and pixel types are part of the source, or arguments, so that one kernel serves them all.
enum class Specialization { Compiled, Generic };

/// Each `add` returns an expression for the value, in which the struct is `a`.
class ArgumentBlock {
public:
    explicit ArgumentBlock(Specialization specialization = Specialization::Compiled) : specialization_(specialization)
    {
    }

    std::string add(int value);
    std::string add(double value);
    std::string add(const Box& box);
    /// An address on the host, for a CPU kernel.
    std::string add_pointer(const void* pointer);
    /// A `Storage`, to be filled in by `bind`.
    std::string add_storage(StageId stage);

    /// A literal, unless the block is generic.
    std::string add_choice(int value);
    std::string add_choice(PixelType type);

    /// Any operand but a Pack. The expression for a Pixel reads `x` and `y`.
    std::string add_operand(const Operand& operand, const StageGraph& stages);

    /// `struct Arguments { ... };`
    std::string declaration() const;
    /// The bytes, with each Storage set to its stage's raster.
    std::vector<std::byte> bind(const std::function<RasterArgument(StageId)>& raster) const;

private:
    struct Binding {
        StageId stage;
        std::size_t offset;
    };

    template <class T>
    std::string add_field(std::string_view type, std::span<const T> values);
    std::string add_format(const Format& format);
    std::string add_numbers(const NumberOperand& operand);

    Specialization specialization_;
    int field_count_ = 0;
    std::string fields_;
    std::vector<std::byte> bytes_;
    std::vector<Binding> bindings_;
};

} // namespace pragmatte
