// The caller's own memory, for kernels on either device. It is copied only when the side that needs it is stale.
#pragma once

#include <pragmatte/engine.h>
#include <pragmatte/vectors.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace pragmatte::api {

/// What a kernel calls each type that an array can hold.
template <class T>
inline constexpr std::string_view element_name = {};
template <>
inline constexpr std::string_view element_name<float> = "float";
template <>
inline constexpr std::string_view element_name<double> = "double";
template <>
inline constexpr std::string_view element_name<int> = "int";
template <>
inline constexpr std::string_view element_name<unsigned> = "uint";
template <>
inline constexpr std::string_view element_name<unsigned char> = "uint8_t";
template <>
inline constexpr std::string_view element_name<Float2> = "float2";
template <>
inline constexpr std::string_view element_name<Float4> = "float4";

/// An ArrayView of any type. Copies share one array, and what is known of where its content is.
class AnyArrayView {
public:
    Extent extent() const;

    /// Brings what kernels have written back to the caller's memory. Nothing else does, not even the destructor.
    void synchronize() const;
    /// Declares the content unneeded, so that the next launch does not upload it.
    void discard() const;
    /// Declares that the caller has written its memory anew, so that the next launch uploads it.
    void refresh() const;

    struct State;
    State& state() const { return *state_; }

protected:
    struct Elements {
        const void* data;
        std::size_t count;
        std::size_t size;
        std::string_view name;
        bool is_const;
    };

    AnyArrayView(const Engine& engine, Extent extent, const Elements& elements);

private:
    std::shared_ptr<State> state_;
};

/// Rows of `T` without padding. The memory must outlive the view. A view of `const T` is never copied back.
template <class T>
class ArrayView : public AnyArrayView {
    static_assert(!element_name<std::remove_const_t<T>>.empty(), "an ArrayView cannot hold this type");

public:
    /// Throws unless `elements` has exactly as many as the extent.
    ArrayView(const Engine& engine, Extent extent, std::span<T> elements)
        : AnyArrayView(
              engine, extent,
              {elements.data(), elements.size(), sizeof(T), element_name<std::remove_const_t<T>>, std::is_const_v<T>}),
          elements_(elements)
    {
    }

    /// The caller's memory, up to date.
    std::span<const T> read() const
    {
        synchronize();
        return elements_;
    }

    /// The same, to be changed before the next launch.
    std::span<T> modify() const
    {
        synchronize();
        refresh();
        return elements_;
    }

private:
    std::span<T> elements_;
};

} // namespace pragmatte::api
