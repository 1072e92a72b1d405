// A power curve for scene-linear values.

/// Leaves values that are not positive as they are. An exponent of 1 is exact.
__device__ float power_curve(float v, float exponent)
{
    return select(v > 0 && exponent != 1, powr(v, exponent), v);
}
