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
    PRAGMATTE_INLINE Lines(const SlideArguments& slide, int line, int count) : count_(count)
    {
        const Storage& source = slide.source.storage;
        const Box& limits = slide.source.limits;
        const bool vertical = slide.vertical;
        begin = vertical ? source.box.y : source.box.x;
        end = vertical ? source.box.t : source.box.r;
        low_ = vertical ? limits.y : limits.x;
        high_ = vertical ? limits.t : limits.r;
        source_ = Walk::template of<Codec>(source, vertical, line);
        target_ = Walk::template of<Floats>(slide.target, vertical, line);
    }

    template <class Action>
    PRAGMATTE_INLINE void each(Action action) const
    {
        // A few lines are unrolled, so that their running values stay in registers.
        if constexpr (most <= 4) {
            PRAGMATTE_UNROLL
            for (int line = 0; line < most; ++line)
                if (line == 0 || line < count_)
                    action(line);
        } else {
            for (int line = 0; line < count_; ++line)
                action(line);
        }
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

template <Reduction kind>
struct Reducer {
    Window window;

    /// Combined with anything, it gives that thing.
    template <class Pixels>
    PRAGMATTE_INLINE static Pixels nothing()
    {
        return kind == Reduction::Mean ? empty_sum<Pixels>() : splat<Pixels>(NAN);
    }

    /// In a maximum or minimum, a NaN loses to any number.
    template <class Pixels>
    PRAGMATTE_INLINE static Pixels combine(Pixels first, Pixels second)
    {
        if constexpr (kind == Reduction::Mean)
            return first + second;
        else if constexpr (kind == Reduction::Maximum)
            return lanewise([](auto a, auto b) { return a == a ? (b > a ? b : a) : b; }, first, second);
        else
            return lanewise([](auto a, auto b) { return a == a ? (b < a ? b : a) : b; }, first, second);
    }

    template <class Pixels>
    PRAGMATTE_INLINE static Pixels repeat(Pixels value, Pixels repeated, int count)
    {
        return kind == Reduction::Mean ? add_weighted(value, float(count), repeated) : combine(value, repeated);
    }

    /// The result, from what lies within the radius. `input` takes an offset from the window's middle.
    template <class Pixels, class Input>
    PRAGMATTE_INLINE Pixels finish(Pixels value, Input input) const
    {
        if (window.fraction > 0) {
            const Pixels beyond = combine(input(-window.radius - 1), input(window.radius + 1));
            if constexpr (kind == Reduction::Mean) {
                value = add_weighted(value, window.fraction, beyond);
            } else {
                const Pixels wider = combine(value, beyond);
                const Pixels mixed = add_weighted(value * (1 - window.fraction), window.fraction, wider);
                value = lanewise([](auto a, auto b, auto both) { return a == b ? a : both; }, value, wider, mixed);
            }
        }
        return kind == Reduction::Mean ? value / (float(2 * window.radius + 1) + 2 * window.fraction) : value;
    }

    /// A short window, pixel by pixel.
    template <class Input>
    PRAGMATTE_INLINE auto reduce(Input input) const
    {
        auto value = input(-window.radius);
        for (int offset = 1 - window.radius; offset <= window.radius; ++offset)
            value = combine(value, input(offset));
        return finish(value, input);
    }
};

template <class Action>
PRAGMATTE_INLINE void with_reducer(Window window, Action action)
{
    if (window.reduction == Reduction::Mean)
        action(Reducer<Reduction::Mean>{window});
    else if (window.reduction == Reduction::Maximum)
        action(Reducer<Reduction::Maximum>{window});
    else
        action(Reducer<Reduction::Minimum>{window});
}

PRAGMATTE_INLINE int reach_of(Window window)
{
    return window.radius + (window.fraction > 0);
}

/// Makes the target's outputs whose windows start in one segment, counted from the target's first.
template <Reduction kind, class Codec, class Pixels, int most>
PRAGMATTE_INLINE void slide_segment(const SlideArguments& slide, const Reducer<kind> reducer,
                                    const Lines<Codec, Pixels, most> lines, int segment)
{
    const Box& box = slide.target.box;
    const int radius = reducer.window.radius;
    const int cut = (slide.first_segment + segment) * (2 * radius + 1);
    const int first = max(cut - radius, slide.vertical ? box.y : box.x);
    const int last = min(cut + radius, (slide.vertical ? box.t : box.r) - 1);
    Pixels running[most];
    const auto restart = [&] { lines.each([&](int line) { running[line] = reducer.template nothing<Pixels>(); }); };
    const auto extend = [&](int i) {
        lines.each([&](int line) { running[line] = reducer.combine(running[line], lines.stored(i, line)); });
    };

    // Each window's part before the cut waits in its output.
    restart();
    for (int i = min(cut, lines.end) - 1; i >= max(last - radius + 1, lines.begin); --i)
        extend(i);
    for (int i = last; i >= first; --i) {
        if (i - radius < cut && lines.stores(i - radius))
            extend(i - radius);
        lines.each([&](int line) { store_bits(lines.output(i, line), running[line]); });
    }

    restart();
    for (int i = max(cut, lines.begin); i < min(first + radius, lines.end); ++i)
        extend(i);
    for (int i = first; i <= last; ++i) {
        if (lines.stores(i + radius))
            extend(i + radius);
        // Beyond either end of what is stored, all pixels are alike.
        const int before = min(lines.begin, i + radius + 1) - (i - radius);
        const int after = i + radius + 1 - max(lines.end, i - radius);
        lines.each([&](int line) {
            const auto input = [&](int offset) { return lines.anywhere(i + offset, line); };
            Pixels value = reducer.combine(load<Floats, Pixels>(lines.output(i, line)), running[line]);
            if (before > 0)
                value = reducer.repeat(value, input(-radius), before);
            if (after > 0)
                value = reducer.repeat(value, input(radius), after);
            store(lines.output(i, line), reducer.finish(value, input));
        });
    }
}

} // namespace pragmatte::primitives
