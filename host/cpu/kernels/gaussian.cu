// The steps of a Gaussian blur on the CPU. The columns are filtered straight from the source into lines that stay in
// the cache, and the rows from those lines into the target, so each step reads and writes memory once. Taps are added
// in the order of cuda/kernels/gaussian.cu.
#include "rows.cuh"

namespace pragmatte::primitives {

/// Rows that are blurred together, so that a loaded vector serves several.
constexpr int rows_at_once = 4;
/// As many as leave registers for the loads.
constexpr int vectors_at_once = sizeof(Wide) == 64 ? 4 : 2;

/// Stands for the rows beyond an edge that does not repeat.
static Line zeros;

template <class Codec>
const char* row_or_zeros(const Source& source, const Span& span, int y)
{
    const char* row = stored_row<Codec>(source, span, y);
    return row ? row : reinterpret_cast<const char*>(&zeros);
}

template <class Codec>
void blur_columns(const Source& source, const Taps& taps, const Span& span, int y, Line* lines)
{
    const int count = 2 * taps.radius + 1;
    const int inputs = count + rows_at_once - 1;
    const char* rows[2 * largest_tap_radius + 2 * rows_at_once];
    for (int j = 0; j < inputs + rows_at_once; ++j)
        rows[j] = row_or_zeros<Codec>(source, span, y - taps.radius + j);

    for_runs<vectors_at_once>(span.columns, [&]<class R>(int i, R) {
        using Pixels = typename R::Pixels;
        constexpr int stride = pixels_in<Pixels>;
        Pixels sums[rows_at_once][R::vectors];
        for (auto& row : sums)
            for (Pixels& sum : row)
                sum = empty_sum<Pixels>();
        for (int j = inputs; j < inputs + rows_at_once; ++j)
            for (int byte = 0; byte < R::pixels * pixel_bytes<Codec>; byte += 64)
                __builtin_prefetch(rows[j] + i * pixel_bytes<Codec> + byte, 0, 2);
        for (int j = 0; j < inputs; ++j) {
            Pixels values[R::vectors];
            for (int v = 0; v < R::vectors; ++v)
                values[v] = load<Codec, Pixels>(rows[j] + (i + v * stride) * pixel_bytes<Codec>);
            PRAGMATTE_UNROLL
            for (int n = 0; n < rows_at_once; ++n)
                if (unsigned(j - n) < unsigned(count))
                    for (int v = 0; v < R::vectors; ++v)
                        sums[n][v] = add_weighted(sums[n][v], taps.weights[j - n], values[v]);
        }
        for (int n = 0; n < rows_at_once; ++n)
            for (int v = 0; v < R::vectors; ++v)
                store_bits(lines[n].pixels + span.offset + i + v * stride, sums[n][v]);
    });
}

inline void blur_row(const Taps& taps, const Line& line, int count, const RowWriter& writer, char* output)
{
    for_runs<8>(count, [&]<class R>(int i, R) {
        using Pixels = typename R::Pixels;
        constexpr int stride = pixels_in<Pixels>;
        Pixels sums[R::vectors];
        for (Pixels& sum : sums)
            sum = empty_sum<Pixels>();
        for (int tap = 0; tap <= 2 * taps.radius; ++tap)
            for (int v = 0; v < R::vectors; ++v)
                sums[v] =
                    add_weighted(sums[v], taps.weights[tap], load<Floats, Pixels>(line.pixels + i + v * stride + tap));
        for (int v = 0; v < R::vectors; ++v)
            writer.write(output + (i + v * stride) * sizeof(Quad), sums[v]);
    });
}

extern "C" void blur(const SeparableArguments* arguments, int block_x, int block_y)
{
    const auto& [source, target, tile_width, tile_height, horizontal, vertical] = *arguments;
    const Box tile = tile_of(target.box, tile_width, tile_height, block_x, block_y);
    const Span span(source, tile.x - horizontal.radius, tile.width() + 2 * horizontal.radius);
    const RowWriter writer(target);
    Line lines[rows_at_once];
    for (int y = tile.y; y < tile.t; y += rows_at_once) {
        storage::with_codec(source.type, [&]<class Codec>(Codec) {
            blur_columns<Codec>(arguments->source, arguments->vertical, span, y, lines);
        });
        for (int n = 0; n < min(rows_at_once, tile.t - y); ++n) {
            span.extend(lines[n].pixels);
            blur_row(horizontal, lines[n], tile.width(), writer, address_of(target, tile.x, y + n));
        }
    }
}

template <class Codec>
void shrink_columns(const Source& source, const Taps& taps, const Span& span, int y, Line& line)
{
    const char* rows[4 * largest_step];
    float weights[4 * largest_step];
    int count = 0;
    for (int phase = 0; phase < taps.step; ++phase) {
        for (int tap = phase; tap <= 2 * taps.radius; tap += taps.step) {
            rows[count] = row_or_zeros<Codec>(source, span, y * taps.step - taps.radius + tap);
            weights[count++] = taps.weights[tap];
        }
    }
    const char* next_rows[largest_step];
    for (int j = 0; j < taps.step; ++j)
        next_rows[j] = row_or_zeros<Codec>(source, span, y * taps.step + taps.radius + 1 + j);

    for_runs<4>(span.columns, [&]<class R>(int i, R) {
        using Pixels = typename R::Pixels;
        constexpr int stride = pixels_in<Pixels>;
        Pixels sums[R::vectors];
        for (Pixels& sum : sums)
            sum = empty_sum<Pixels>();
        for (int j = 0; j < taps.step; ++j)
            for (int byte = 0; byte < R::pixels * pixel_bytes<Codec>; byte += 64)
                __builtin_prefetch(next_rows[j] + i * pixel_bytes<Codec> + byte, 0, 2);
        for (int j = 0; j < count; ++j)
            for (int v = 0; v < R::vectors; ++v)
                sums[v] = add_weighted(sums[v], weights[j],
                                       load<Codec, Pixels>(rows[j] + (i + v * stride) * pixel_bytes<Codec>));
        for (int v = 0; v < R::vectors; ++v)
            store_bits(line.pixels + span.offset + i + v * stride, sums[v]);
    });
}

inline void shrink_row(const Taps& taps, const Line& line, int count, Quad* output)
{
    // Several sums at once, as each addition waits for the one before.
    constexpr int run = 4;
    const int step = taps.step;
    for (int i = 0; i < count; i += run) {
        const Quad* inputs[run];
        Quad sums[run];
        for (int n = 0; n < run; ++n) {
            inputs[n] = line.pixels + min(i + n, count - 1) * step;
            sums[n] = empty_sum();
        }
        for (int tap = 0; tap <= 2 * taps.radius; ++tap)
            for (int n = 0; n < run; ++n)
                sums[n] = add_weighted(sums[n], taps.weights[tap], inputs[n][tap]);
        for (int n = 0; n < run; ++n)
            store(output + min(i + n, count - 1), sums[n]);
    }
}

extern "C" void shrink(const SeparableArguments* arguments, int block_x, int block_y)
{
    const auto& [source, target, tile_width, tile_height, horizontal, vertical] = *arguments;
    const Box tile = tile_of(target.box, tile_width, tile_height, block_x, block_y);
    const int step = horizontal.step;
    const Span span(source, tile.x * step - horizontal.radius, (tile.width() - 1) * step + 2 * horizontal.radius + 1);
    Line line;
    for (int y = tile.y; y < tile.t; ++y) {
        storage::with_codec(source.type, [&]<class Codec>(Codec) {
            shrink_columns<Codec>(arguments->source, arguments->vertical, span, y, line);
        });
        span.extend(line.pixels);
        shrink_row(horizontal, line, tile.width(), reinterpret_cast<Quad*>(address_of(target, tile.x, y)));
    }
}

/// The pixels of one phase have the same weights, and their inputs lie side by side.
inline void enlarge_row(const EnlargeArguments& arguments, const Box tile, int row, Line& line)
{
    const int shift = arguments.horizontal.shift;
    const int step = 1 << shift;
    for (int x = tile.x; x < min(tile.x + step, tile.r); ++x) {
        const Quad weights = load<Floats>(arguments.horizontal.weights[x & (step - 1)]);
        const char* inputs = address_of(arguments.source, (x >> shift) - 1, row);
        Quad* output = line.pixels + (x - tile.x);
        for_runs<1>((tile.r - x + step - 1) >> shift, [&]<class R>(int i, R) {
            using Pixels = typename R::Pixels;
            Pixels sum = empty_sum<Pixels>();
            PRAGMATTE_UNROLL
            for (int tap = 0; tap < 4; ++tap)
                if (weights[tap] != 0)
                    sum = add_weighted(sum, weights[tap], load<Floats, Pixels>(inputs + (i + tap) * sizeof(Quad)));
            PRAGMATTE_UNROLL
            for (int n = 0; n < R::pixels; ++n)
                output[(i + n) << shift] = Quad{sum[4 * n], sum[4 * n + 1], sum[4 * n + 2], sum[4 * n + 3]};
        });
    }
}

extern "C" void enlarge(const EnlargeArguments* arguments, int block_x, int block_y)
{
    const Box tile = tile_of(arguments->target.box, arguments->tile_width, arguments->tile_height, block_x, block_y);
    const Phases phases = arguments->vertical;
    const RowWriter writer(arguments->target);
    // A ring of the four rows in use.
    Line lines[4];
    int next_row = (tile.y >> phases.shift) - 1;
    for (int y = tile.y; y < tile.t; ++y) {
        const int first_row = (y >> phases.shift) - 1;
        for (; next_row < first_row + 4; ++next_row)
            if (arguments->source.box.has_row(next_row))
                enlarge_row(*arguments, tile, next_row, lines[next_row & 3]);
        const float* weights = phases.weights[y & ((1 << phases.shift) - 1)];
        char* output = address_of(arguments->target, tile.x, y);
        for_runs<4>(tile.width(), [&]<class R>(int i, R) {
            using Pixels = typename R::Pixels;
            constexpr int stride = pixels_in<Pixels>;
            Pixels sums[R::vectors];
            for (Pixels& sum : sums)
                sum = empty_sum<Pixels>();
            for (int tap = 0; tap < 4; ++tap)
                if (weights[tap] != 0)
                    for (int v = 0; v < R::vectors; ++v)
                        sums[v] =
                            add_weighted(sums[v], weights[tap],
                                         load<Floats, Pixels>(lines[(first_row + tap) & 3].pixels + i + v * stride));
            for (int v = 0; v < R::vectors; ++v)
                writer.write(output + (i + v * stride) * sizeof(Quad), sums[v]);
        });
    }
}

} // namespace pragmatte::primitives
