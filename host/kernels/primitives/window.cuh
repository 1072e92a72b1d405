// The mean, maximum or minimum of a sliding window, at a cost that does not depend on its length (van Herk; Gil and
// Werman). The axis is cut into segments as long as the window, so each window is the end of one segment and the start
// of the next. Nothing is ever subtracted, so a NaN or a huge value affects only the windows that hold it, and the cuts
// lie at fixed coordinates, so the result does not depend on the region.
#pragma once

#include "pixels.cuh"

namespace pragmatte::primitives {

/// Up to `most` parallel lines along the filter's axis, each one `Pixels` wide.
template <class Codec, class Pixels, int most>
class Lines {
public:
    /// `line` is the first line's coordinate on the other axis.
    PRAGMATTE_INLINE Lines(const WindowArguments& window, int line, int count) : count_(count)
    {
        const Storage& source = window.source.storage;
        const Box& limits = window.source.limits;
        const bool vertical = window.vertical;
        begin = vertical ? source.box.y : source.box.x;
        end = vertical ? source.box.t : source.box.r;
        low_ = vertical ? limits.y : limits.x;
        high_ = vertical ? limits.t : limits.r;
        source_ = Walk::template of<Codec>(source, vertical, line);
        target_ = Walk::template of<Floats>(window.target, vertical, line);
    }

    template <class Action>
    PRAGMATTE_INLINE void each(Action action) const
    {
        for (int line = 0; line < (most == 1 ? 1 : count_); ++line)
            action(line);
    }

    PRAGMATTE_INLINE bool stores(int i) const { return i >= begin && i < end; }
    PRAGMATTE_INLINE Pixels stored(int i, int line) const { return load<Codec, Pixels>(source_.at(i, line)); }
    PRAGMATTE_INLINE Pixels anywhere(int i, int line) const
    {
        i = limit(i, low_, high_);
        return stores(i) ? stored(i, line) : Pixels{};
    }
    PRAGMATTE_INLINE char* output(int i, int line) const { return target_.at(i, line); }

    /// The stored part of the axis.
    int begin, end;

private:
    struct Walk {
        char* origin;
        long long along, across;

        template <class Of>
        PRAGMATTE_INLINE static Walk of(const Storage& storage, bool vertical, int line)
        {
            const long long row = static_cast<long long>(storage.box.width()) * pixel_bytes<Of>;
            if (vertical)
                return {address_of<Of>(storage, line, 0), row, pixels_in<Pixels> * pixel_bytes<Of>};
            return {address_of<Of>(storage, 0, line), pixel_bytes<Of>, row};
        }
        PRAGMATTE_INLINE char* at(int i, int line) const { return origin + i * along + line * across; }
    };

    int count_, low_, high_;
    Walk source_, target_;
};

/// In a maximum or minimum, a NaN loses to any number.
template <Reduction reduction, class Pixels>
PRAGMATTE_INLINE Pixels combine(Pixels first, Pixels second)
{
    if constexpr (reduction == Reduction::Mean)
        return first + second;
    else if constexpr (reduction == Reduction::Maximum)
        return lanewise([](auto a, auto b) { return (b > a) | (a != a) ? b : a; }, first, second);
    else
        return lanewise([](auto a, auto b) { return (b < a) | (a != a) ? b : a; }, first, second);
}

/// Completes the window around `i`, given its stored part.
template <Reduction reduction, class Pixels, class AnyLines>
PRAGMATTE_INLINE Pixels finish(const WindowArguments& window, const AnyLines& lines, int i, int line, Pixels value)
{
    const int low = i - window.radius;
    const int high = i + window.radius;
    const auto add_repeated = [&](int position, int count) {
        const Pixels edge = lines.anywhere(position, line);
        value =
            reduction == Reduction::Mean ? add_weighted(value, float(count), edge) : combine<reduction>(value, edge);
    };
    if (low < lines.begin)
        add_repeated(low, min(lines.begin, high + 1) - low);
    if (high >= lines.end)
        add_repeated(high, high + 1 - max(lines.end, low));

    if (window.fraction > 0) {
        const Pixels beyond = combine<reduction>(lines.anywhere(low - 1, line), lines.anywhere(high + 1, line));
        if constexpr (reduction == Reduction::Mean) {
            value = add_weighted(value, window.fraction, beyond);
        } else {
            const Pixels wider = combine<reduction>(value, beyond);
            const Pixels mixed = add_weighted(value * (1 - window.fraction), window.fraction, wider);
            value = lanewise([](auto a, auto b, auto both) { return a == b ? a : both; }, value, wider, mixed);
        }
    }
    return reduction == Reduction::Mean ? value / (float(2 * window.radius + 1) + 2 * window.fraction) : value;
}

/// Makes the outputs from `first` to `last`, whose windows all start within the segment that ends at `cut`.
template <Reduction reduction, class Codec, class Pixels, int most>
PRAGMATTE_INLINE void slide(const WindowArguments& window, const Lines<Codec, Pixels, most>& lines, int cut, int first,
                            int last)
{
    const int radius = window.radius;
    const Pixels nothing = reduction == Reduction::Mean ? empty_sum<Pixels>() : splat<Pixels>(NAN);
    Pixels before[most], after[most];
    lines.each([&](int line) { before[line] = after[line] = nothing; });
    const auto extend = [&](Pixels* running, int i) {
        lines.each([&](int line) { running[line] = combine<reduction>(running[line], lines.stored(i, line)); });
    };

    // Each window's part before the cut waits in its output; the first's is still in `before` when it is needed.
    for (int i = min(cut, lines.end) - 1; i >= max(last - radius + 1, lines.begin); --i)
        extend(before, i);
    for (int i = last; i >= first; --i) {
        if (i - radius < cut && lines.stores(i - radius))
            extend(before, i - radius);
        if (i > first)
            lines.each([&](int line) { store_bits(lines.output(i, line), before[line]); });
    }

    for (int i = max(cut, lines.begin); i < min(first + radius, lines.end); ++i)
        extend(after, i);
    for (int i = first; i <= last; ++i) {
        if (lines.stores(i + radius))
            extend(after, i + radius);
        lines.each([&](int line) {
            const Pixels start = i > first ? load<Floats, Pixels>(lines.output(i, line)) : before[line];
            const Pixels value = combine<reduction>(start, after[line]);
            store(lines.output(i, line), finish<reduction>(window, lines, i, line, value));
        });
    }
}

template <class AnyLines>
PRAGMATTE_INLINE void slide_any(const WindowArguments& window, const AnyLines& lines, int cut, int first, int last)
{
    if (window.reduction == Reduction::Mean)
        slide<Reduction::Mean>(window, lines, cut, first, last);
    else if (window.reduction == Reduction::Maximum)
        slide<Reduction::Maximum>(window, lines, cut, first, last);
    else
        slide<Reduction::Minimum>(window, lines, cut, first, last);
}

/// Makes the target's outputs of one segment, counted from the target's first.
template <class AnyLines>
PRAGMATTE_INLINE void slide_segment(const WindowArguments& window, const AnyLines& lines, int segment)
{
    const Box& box = window.target.box;
    const int cut = (window.first_segment + segment) * (2 * window.radius + 1);
    const int first = max(cut - window.radius, window.vertical ? box.y : box.x);
    const int last = min(cut + window.radius, (window.vertical ? box.t : box.r) - 1);
    slide_any(window, lines, cut, first, last);
}

} // namespace pragmatte::primitives
