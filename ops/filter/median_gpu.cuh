// The median on a GPU. A thread sorts a small window in its registers, and a block shares the work on a tile.

template <int width>
__device__ float4 median_of_square(Image source, Pixel p)
{
    float pixels[width * width][4], medians[4];
    PRAGMATTE_UNROLL
    for (int i = 0; i < width * width; ++i) {
        const float4 color = source.at(p.x + i % width - width / 2, p.y + i / width - width / 2);
        for (int c = 0; c < 4; ++c)
            pixels[i][c] = color[c];
    }
    PRAGMATTE_UNROLL
    for (int c = 0; c < 4; ++c) {
        float values[width * width];
        PRAGMATTE_UNROLL
        for (int i = 0; i < width * width; ++i)
            values[i] = pixels[i][c] < INFINITY ? pixels[i][c] : INFINITY;
        sort_few(values);
        medians[c] = values[width * width / 2];
    }
    return {medians[0], medians[1], medians[2], medians[3]};
}

constexpr int workers = 32 * 16;
/// The tile's side, and the next power of two above its area.
constexpr int side = 45, places = 2048;

struct Tile {
    /// The sort moves these from one of their two halves to the other.
    int keys[2][places];
    uint16_t positions[2][places];
    /// By axis, by word of the set, and by column or row.
    uint members[2][places / 32][side];
};

/// A merge sort, in which each key finds its place by a binary search of the neighbouring run. It ends in half 1.
template <int run = 1, int from = 0>
__device__ void sort(Tile& tile, int worker)
{
    for (int i = worker; i < places; i += workers) {
        const int key = tile.keys[from][i], bound = i & run ? key + 1 : key;
        const int* const other = tile.keys[from] + ((i ^ run) & -run);
        int before = 0;
#pragma unroll
        for (int step = run / 2; step > 0; step /= 2)
            before += other[before + step - 1] < bound ? step : 0;
        const int place = (i & ~run) + before + (other[before] < bound);
        tile.keys[1 - from][place] = key;
        tile.positions[1 - from][place] = tile.positions[from][i];
    }
    __syncthreads();
    if constexpr (2 * run < places)
        sort<2 * run, 1 - from>(tile, worker);
}

__device__ void mark_members(Tile& tile, int worker, int width)
{
    for (int job = worker; job < 2 * places / 32; job += workers) {
        const int axis = job / (places / 32), word = job % (places / 32);
        uint* const line = tile.members[axis][word];
        for (int i = 0; i < side; ++i)
            line[i] = 0;
        // Each worker starts at another bit, so that they read different banks of shared memory.
        for (int i = word; i < word + 32; ++i)
            line[tile.positions[1][32 * word + i % 32] >> 8 * axis & 255] |= 1u << i % 32;
        uint window = 0;
        for (int i = 0; i < width - 1; ++i)
            window |= line[i];
        for (int i = 0; i + width <= side; ++i) {
            const uint leaving = line[i];
            line[i] = window |= line[i + width - 1];
            window ^= leaving;
        }
    }
    __syncthreads();
}

/// The key that `rank` others of the window come before.
__device__ int key_of_rank(const Tile& tile, int column, int row, int rank)
{
    for (int word = 0;; ++word) {
        uint bits = tile.members[0][word][column] & tile.members[1][word][row];
        if (rank < __popc(bits)) {
            for (; rank > 0; --rank)
                bits &= bits - 1;
            return tile.keys[1][32 * word + __ffs(bits) - 1];
        }
        rank -= __popc(bits);
    }
}

__global__ void median_of_tiles(Output out, Image source, int radius)
{
    __shared__ Tile tile;
    const Box box = out.box();
    const int worker = Grid::tid_in_block(), inner = side - 2 * radius;
    const int2 tiles = (int2(box.width(), box.height()) + inner - 1) / inner;
    for (int number = Grid::block(); number < tiles.x * tiles.y; number += Grid::blocks()) {
        const int2 corner = int2(box.x, box.y) + int2(number % tiles.x, number / tiles.x) * inner;
        float4 medians[places / workers];
        for (int c = 0; c < 4; ++c) {
            const auto key_at = [&](int x, int y) {
                const float value = channel(source.at(corner - radius + int2(x, y)), c);
                return reorder(bit_cast<int>(min(value, INFINITY)));
            };
            const int first = key_at(0, 0);
            bool varies = false;
            for (int i = worker; i < places; i += workers) {
                const bool is_pixel = i < side * side;
                tile.keys[0][i] = is_pixel ? key_at(i % side, i / side) : INT_MAX - 1;
                tile.positions[0][i] = is_pixel ? i % side | i / side << 8 : 0;
                varies |= is_pixel && tile.keys[0][i] != first;
            }
            // An alpha is mostly flat, and needs no sorting there.
            if ((varies = __syncthreads_or(varies))) {
                sort(tile, worker);
                mark_members(tile, worker, 2 * radius + 1);
            }
            for (int i = worker; i < inner * inner; i += workers)
                medians[i / workers][c] = bit_cast<float>(
                    reorder(varies ? key_of_rank(tile, i % inner, i / inner, 2 * radius * (radius + 1)) : first));
        }
        for (int i = worker; i < inner * inner; i += workers)
            out.set(corner.x + i % inner, corner.y + i / inner, medians[i / workers]);
    }
}
