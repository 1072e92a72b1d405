// What the host passes to the primitives' kernels. Both sides include this file, after their own `Box`, `PixelType` and
// `Storage`, which have the same layout.
#pragma once

namespace pragmatte::primitives {

/// An image of four components. A read is clamped to `limits`, which is the edge rule, and is then 0 outside the
/// storage.
struct Source {
    Storage storage;
    Box limits;
    PixelType type;
};

/// On the GPU, a block of a separable filter has this many threads, and makes this many rows.
constexpr int filter_threads = 128;
constexpr int filter_rows = 8;

constexpr int largest_tap_radius = 128;
constexpr int largest_step = 4;
/// The most columns that one block of a separable filter reads on the CPU.
constexpr int widest_line = 1280;

/// Along one axis, output `i` is the weighted sum of the inputs from `i * step - radius` to `i * step + radius`.
struct Taps {
    int radius;
    int step;
    float weights[2 * largest_tap_radius + 1];
};

struct SeparableArguments {
    Source source;
    Storage target;
    int tile_width, tile_height;
    Taps horizontal, vertical;
};

/// Along one axis, output `(k << shift) + phase` is the weighted sum of the inputs from `k - 1` to `k + 2`.
struct Phases {
    int shift;
    float weights[largest_step][4];
};

struct EnlargeArguments {
    /// Holds every pixel whose weight is not 0.
    Storage source;
    Storage target;
    int tile_width, tile_height;
    Phases horizontal, vertical;
};

enum class Reduction : int { Mean, Maximum, Minimum };

/// One axis of box, dilate or erode.
struct Window {
    Reduction reduction;
    int radius;
    /// How much the two pixels just beyond the radius count.
    float fraction;
};

/// Windows that reach no further are computed pixel by pixel, both axes in one launch.
constexpr int short_window_reach = 5;

struct ShortWindowArguments {
    Source source;
    Storage target;
    int tile_width, tile_height;
    Window horizontal, vertical;
};

/// How many lines one block slides along on the CPU.
constexpr int slide_block_rows = 4;
constexpr int slide_block_columns = 512;

/// On the GPU, a block slides along this many outputs of a row in shared memory. Beyond this reach that
/// would leave too few of its threads at work.
constexpr int shared_slide_columns = 512;
constexpr int shared_slide_reach = 56;

/// The source holds all of the target's lines.
struct SlideArguments {
    Source source;
    Storage target;
    Window window;
    int vertical;
    /// The segments that the target's windows start in: see window.cuh.
    int first_segment, segments;
    /// On the CPU, how many segments one block takes.
    int block_segments;
};

constexpr int widest_direct_kernel = 15;
constexpr int direct_tile_width = 256;
constexpr int direct_tile_height = 8;

struct DirectArguments {
    Source source;
    Source kernel;
    Storage target;
    Box kernel_box;
};

constexpr int longest_transform = 1024;
/// Rows of a spectrum are this much longer than the transform, so that a column does not fall into one cache set.
constexpr int spectrum_padding = 4;
/// How many lines one block transforms on the CPU.
constexpr int transform_lines = 4;

/// Convolution of tiles, two at a time: see fourier.cuh.
struct FourierArguments {
    Source source;
    Storage target;
    unsigned long long twiddles, spectra, kernel_spectrum;
    /// For each pair and channel, the bits of the largest magnitude.
    unsigned long long peaks;
    /// The transform's size, as powers of two.
    int width_bits, height_bits;
    /// The outputs of one tile. They are the last of the transform's.
    int step_x, step_y;
    /// The first output of pair 0, and the first input.
    int output_x, output_y, input_x, input_y;
    /// Inputs outside it count as 0.
    Box window;
    int pairs_across, first_pair;
    /// Whether to add to the target, for a kernel that comes in pieces.
    int accumulate;
};

/// What `statistics` stores. `Stats` reads the floats, and the host the exact counts too.
struct Summary {
    float min[4], max[4], mean[4], sum[4], deviation[4], count[4];
    unsigned nan[4], infinite[4];
};

/// The part of a Summary that one lane, or one block, has seen of one channel.
struct Tally {
    double sum, squares;
    float low, high;
    unsigned nan, infinite;
};

constexpr int statistics_lanes = 256;
/// Up to this many bins are counted within each block first.
constexpr int most_local_bins = 2048;

/// Statistics, a histogram, or both in one read. Block `b` takes the rows `b`, `b + blocks` and so on of the area.
struct SurveyArguments {
    Source source;
    Box area;
    int blocks;
    int bins;
    float low, scale;
    unsigned long long tallies, summary;
    /// For each bin, four exact counts, and the same as floats.
    unsigned long long counts, table;
};

constexpr int compact_threads = 256;

struct CompactArguments {
    Source source;
    Box area;
    /// For each row, first how many points it has, and then how many come before it.
    unsigned long long rows;
    unsigned long long points;
};

} // namespace pragmatte::primitives
