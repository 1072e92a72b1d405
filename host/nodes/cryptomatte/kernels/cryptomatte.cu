// Adds one layer of Cryptomatte ranks to a sum: the chosen objects' coverage in alpha, and a preview in colour.
// clang-format off
#pragma bounds    union
#pragma floatmode fast

/// `ids` is sorted.
__device__ bool is_chosen(Table ids, float id)
{
    int first = 0;
    for (int count = ids.size(); count > 1; count -= count / 2)
        first += ids[first + count / 2] <= id ? count / 2 : 0;
    return ids.size() > 0 && ids[first] == id;
}

__device__ float4 covered(Table ids, float id, float coverage)
{
    const unsigned bits = bit_cast<unsigned>(id);
    const float3 own = float3(bits & 255u, bits >> 8 & 255u, bits >> 16 & 255u) * (0.5 / 255);
    return select(is_chosen(ids, id), float4(1), float4(own, 0)) * coverage;
}

__device__ float4 cryptomatte(float4 sum, float4 ranks, Table ids)
{
    return sum + covered(ids, ranks.x, ranks.y) + covered(ids, ranks.z, ranks.w);
}
