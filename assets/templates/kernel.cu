#pragma opname    my_operator
#pragma oplabel   "MyOperator"
#pragma help      "Averages each pixel with its eight neighbours, through shared memory."
#pragma blocksize 16 16
#pragma reach     source 1
#pragma bounds    source

#pragma label gain "Gain"
#pragma range gain 0 2

constexpr int block_side = 16;
constexpr int tile_side = block_side + 2;

// A raw kernel never fuses, but it has shared memory, barriers and atomics, on the CPU too. Its grid covers the box.
__global__ void my_operator(Output out, Image source, float gain = 1)
{
    __shared__ float4 tile[tile_side][tile_side];
    const int left = out.box().x + blockIdx.x * block_side;
    const int bottom = out.box().y + blockIdx.y * block_side;
    for (int i : Grid::stride_in_block(tile_side * tile_side))
        tile[i / tile_side][i % tile_side] = source.at(left + i % tile_side - 1, bottom + i / tile_side - 1);
    __syncthreads();

    float4 sum = float4(0);
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            sum += tile[threadIdx.y + row][threadIdx.x + column];
    out.set(left + threadIdx.x, bottom + threadIdx.y, sum * (gain / 9));
}
