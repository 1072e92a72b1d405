// The median on the CPU. A small window is sorted in vector registers, and one core does all the work on a tile.
using storage::Lanes, storage::Pair;

/// Hands `use` a function that reads the square from `corner` on. Away from the edges that needs no tests.
template <class Use>
__device__ auto with_square(Image source, int2 corner, int width, Use use)
{
    if (const int place = source.place_of(corner, corner + width - 1); __builtin_expect(place >= 0, true))
        return use([&](int x, int y) { return bit_cast<Lanes>(source.beside(place, {x, y})); });
    return use([&](int x, int y) { return bit_cast<Lanes>(source.at(corner + int2(x, y))); });
}

/// A NaN in `a` gives `b`.
template <class T>
__device__ T least(T a, T b)
{
    return a < b ? a : b;
}
template <class T>
__device__ T most(T a, T b)
{
    return a > b ? a : b;
}

/// The window's middle pixel apart, one half of it is sorted in the left lanes and the other in the right ones.
template <int width, class Read>
__device__ Lanes median_by_halves(Read read)
{
    constexpr int half = width * width / 2;
    const auto swapped = [](Pair pair) { return __builtin_shufflevector(pair, pair, 4, 5, 6, 7, 0, 1, 2, 3); };
    const auto taps = [&](int i, int j) {
        return least(storage::pair_of(read(i % width, i / width), read(j % width, j / width)), Pair{} + INFINITY);
    };
    Pair values[half];
    PRAGMATTE_UNROLL
    for (int i = 0; i < half; ++i)
        values[i] = taps(i, half + 1 + i);
    sort_few(values);
    // With one half reversed, each place holds one value from below the two halves' median and one from above.
    Pair below = Pair{} - INFINITY, above = Pair{} + INFINITY;
    PRAGMATTE_UNROLL
    for (int i = 0; i < half / 2; ++i) {
        const Pair other = swapped(values[half - 1 - i]);
        below = most(below, least(values[i], other));
        above = least(above, most(values[i], other));
    }
    const Pair median = least(most(taps(half, half), most(below, swapped(below))), least(above, swapped(above)));
    return __builtin_shufflevector(median, median, 0, 1, 2, 3);
}

/// Slower, but with the GPU's comparisons. They decide the sign of a median among zeros of both signs.
template <int width, class Read>
__device__ Lanes median_as_on_a_gpu(Read read)
{
    Lanes values[width * width];
    PRAGMATTE_UNROLL
    for (int i = 0; i < width * width; ++i)
        values[i] = least(read(i % width, i / width), Lanes{} + INFINITY);
    sort_few(values);
    return values[width * width / 2];
}

template <int width>
__device__ float4 median_of_square(Image source, Pixel p)
{
    return storage::to_float4(with_square(source, int2(p.x, p.y) - width / 2, width, [](auto read) {
        return is_deterministic ? median_as_on_a_gpu<width>(read) : median_by_halves<width>(read);
    }));
}

/// A tile has as many words of 64 bits in a set as it has pixels along a side.
constexpr int side = 64, places = side * side;

struct Tile {
    /// The medians take the place of the pixels, a channel at a time.
    alignas(Lanes) float pixels[places][4];
    int keys[places];
    /// The pixels in the order of their keys. The sort moves them from one half to the other.
    uint16_t orders[2][places];
    /// For each pixel, the word that has its bit.
    uint8_t words[places];
    /// By axis and word, the bits of the pixels before each column or row.
    uint64_t before[2][side][side + 1];
};

/// A radix sort on the bits in which the keys differ, of which halves have few. Returns null if there are none.
__device__ const uint16_t* sort(Tile& tile)
{
    const int* const keys = tile.keys;
    constexpr int widest_digit = 11;
    int low = INT_MAX, high = INT_MIN, differing = 0;
    for (int i = 0; i < places; ++i) {
        low = min(low, keys[i]);
        high = max(high, keys[i]);
        differing |= keys[i] ^ keys[0];
    }
    if (differing == 0)
        return nullptr;
    const int unused = __ffs(differing) - 1, used = 32 - __clz(uint(high) - uint(low)) - unused;
    const int passes = (used - 1) / widest_digit + 1, bits = (used - 1) / passes + 1;
    for (int i = 0; i < places; ++i)
        tile.orders[0][i] = i;
    for (int pass = 0; pass < passes; ++pass) {
        uint16_t digits[places];
        int starts[1 << widest_digit] = {};
        for (int i = 0; i < places; ++i)
            digits[i] = (uint(keys[i]) - uint(low)) >> (unused + pass * bits) & ((1 << bits) - 1);
        for (const int digit : digits)
            ++starts[digit];
        for (int digit = 0, sum = 0; digit < 1 << bits; ++digit)
            starts[digit] = (sum += starts[digit]) - starts[digit];
        for (const int pixel : tile.orders[pass % 2])
            tile.orders[1 - pass % 2][starts[digits[pixel]]++] = pixel;
    }
    return tile.orders[passes % 2];
}

__device__ void mark_members(Tile& tile, const uint16_t* order)
{
    for (int word = 0; word < side; ++word) {
        uint64_t columns[side] = {}, rows[side] = {};
        for (int bit = 0; bit < 64; ++bit) {
            const uint pixel = order[64 * word + bit];
            tile.words[pixel] = word;
            columns[pixel % side] |= 1ull << bit;
            rows[pixel / side] |= 1ull << bit;
        }
        uint64_t left = tile.before[0][word][0] = 0, below = tile.before[1][word][0] = 0;
        for (int i = 0; i < side; ++i) {
            tile.before[0][word][i + 1] = left |= columns[i];
            tile.before[1][word][i + 1] = below |= rows[i];
        }
    }
}

/// The number of the set bit that `rank` others come before. It has no branch, as none could be predicted.
__device__ int bit_of_rank(uint64_t bits, int rank)
{
    int bit = 0;
    PRAGMATTE_UNROLL
    for (int step = 32; step > 0; step /= 2)
        bit |= step & (__builtin_popcountll(bits << (64 - step - bit)) - rank - 1) >> 31;
    return bit;
}

/// How many of some pixels have their bit in each word or an earlier one.
struct Counts {
    using Part = short __attribute__((vector_size(32)));
    static constexpr int lanes = sizeof(Part) / sizeof(short), size = side / lanes;
    Part parts[size];

    __device__ short& operator[](int word) { return reinterpret_cast<short*>(parts)[word]; }

    /// The first word in which this, less `other`, passes `rank`.
    __device__ int word_past(const Counts& other, short rank) const
    {
        Part words{};
        for (int i = 0; i < size; ++i)
            words -= parts[i] - other.parts[i] <= rank;
        const auto [a, b, c, d] = bit_cast<storage::Four<uint64_t>>(words);
        return (a + b + c + d) * 0x0001000100010001 >> 48;
    }
};

/// `left` counts the pixels before each column, in the rows of these windows. That leads straight to a median's word.
/// Short loops let the processor work on several windows at once.
__device__ void find_row(Tile& tile, int c, int y, const uint16_t* order, Counts* left, int width)
{
    const int count = side + 1 - width, middle = width * width / 2;
    int words[side], ranks[side];
    uint64_t sets[side];
    for (int x = 0; x < count; ++x)
        words[x] = left[x + width].word_past(left[x], middle);
    for (int x = 0; x < count; ++x) {
        const uint64_t *across = tile.before[0][words[x]] + x, *up = tile.before[1][words[x]] + y;
        sets[x] = (across[width] ^ *across) & (up[width] ^ *up);
        ranks[x] = middle - (left[x + width][words[x]] - left[x][words[x]]) + __builtin_popcountll(sets[x]);
    }
    for (int x = 0; x < count; ++x)
        ranks[x] = 64 * words[x] + bit_of_rank(sets[x], ranks[x]);
    for (int x = 0; x < count; ++x)
        tile.pixels[y * side + x][c] = bit_cast<float>(reorder(tile.keys[order[ranks[x]]]));
}

__device__ void find_medians(Tile& tile, int c, const uint16_t* order, int width)
{
    // The counts of a single pixel in each word, and last those of none.
    Counts single[side + 1], left[side + 1] = {};
    for (int word = 0; word <= side; ++word)
        for (short i = 0; i < side; ++i)
            single[word][i] = i >= short(word);
    for (int y = 1 - width; y + width <= side; ++y) {
        Counts change{};
        for (int x = 0; x < side; ++x) {
            const Counts& entering = single[tile.words[(y + width - 1) * side + x]];
            const Counts& leaving = single[y > 0 ? tile.words[(y - 1) * side + x] : side];
            for (int i = 0; i < Counts::size; ++i)
                left[x + 1].parts[i] += change.parts[i] += entering.parts[i] - leaving.parts[i];
        }
        if (y >= 0)
            find_row(tile, c, y, order, left, width);
    }
}

__global__ void median_of_tiles(Output out, Image source, int radius)
{
    __shared__ Tile tile;
    const Box box = out.box();
    const int inner = side - 2 * radius;
    const int2 tiles = (int2(box.width(), box.height()) + inner - 1) / inner;
    if (Grid::tid_in_block() > 0)
        return;
    for (int number = Grid::block(); number < tiles.x * tiles.y; number += Grid::blocks()) {
        const int2 corner = int2(box.x, box.y) + int2(number % tiles.x, number / tiles.x) * inner;
        with_square(source, corner - radius, side, [&](auto read) {
            for (int y = 0; y < side; ++y)
                for (int x = 0; x < side; ++x)
                    *reinterpret_cast<Lanes*>(tile.pixels[y * side + x]) = least(read(x, y), Lanes{} + INFINITY);
        });
        for (int c = 0; c < 4; ++c) {
            for (int i = 0; i < places; ++i)
                tile.keys[i] = reorder(bit_cast<int>(tile.pixels[i][c]));
            // An alpha is mostly flat, and is its own median there.
            if (const uint16_t* order = sort(tile)) {
                mark_members(tile, order);
                find_medians(tile, c, order, 2 * radius + 1);
            }
        }
        for (int y = 0; y < inner; ++y)
            for (int x = 0; x < inner; ++x)
                out.set(corner.x + x, corner.y + y, storage::to_float4(tile.pixels[y * side + x]));
    }
}
