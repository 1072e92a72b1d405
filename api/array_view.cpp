#include "api/state.h"
#include "host/core/base/error.h"

#include <fmt/core.h>

#include <limits>
#include <utility>

namespace pragmatte::api {

AnyArrayView::State::State(Engine owner, Extent size, std::span<std::byte> memory, std::string_view element_name,
                           bool is_read_only)
    : engine(std::move(owner)), extent(size), element(element_name), is_const(is_read_only),
      buffer(engine.state().device->queue(), memory)
{
}

AnyArrayView::AnyArrayView(const Engine& engine, Extent extent, const Elements& elements)
{
    const std::int64_t count = std::int64_t{extent.width} * extent.height;
    if (extent.width < 0 || extent.height < 0 || std::cmp_not_equal(count, elements.count))
        throw Error(
            fmt::format("an extent of {} × {} does not fit {} elements", extent.width, extent.height, elements.count));
    if (count > std::numeric_limits<int>::max())
        throw Error(fmt::format("an ArrayView holds at most {} elements", std::numeric_limits<int>::max()));
    // A constant view is never written: no launch may change it, so the host's side is never stale.
    const std::span memory(static_cast<std::byte*>(const_cast<void*>(elements.data)), elements.count * elements.size);
    state_ = std::make_shared<State>(engine, extent, memory, elements.name, elements.is_const);
}

Extent AnyArrayView::extent() const
{
    return state_->extent;
}

void AnyArrayView::synchronize() const
{
    if (state_->buffer.size() > 0)
        state_->buffer.on_host(Access::Read);
}

void AnyArrayView::discard() const
{
    state_->buffer.discard();
}

void AnyArrayView::refresh() const
{
    if (state_->buffer.size() > 0)
        state_->buffer.on_host(Access::Overwrite);
}

} // namespace pragmatte::api
