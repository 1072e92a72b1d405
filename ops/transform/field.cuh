// For operators that take their positions from a second image.

/// The first two components of an image at a pixel, and how they change from one pixel to the next.
struct Field {
    float2 value, dx, dy;
};

/// The smaller of the steps to both neighbours, so that a seam in the field is not taken for a steep shrink. A step
/// that leaves the box or meets a NaN does not count.
__device__ float2 slope(const Image& image, Pixel p, float2 here, int2 step)
{
    const Box box = image.box();
    const float2 before = here - image.at(p.x - step.x, p.y - step.y).xy();
    const float2 after = image.at(p.x + step.x, p.y + step.y).xy() - here;
    const bool has_before = box.contains(p.x - step.x, p.y - step.y) && all(isfinite(before));
    const bool has_after = box.contains(p.x + step.x, p.y + step.y) && all(isfinite(after));
    if (has_before && has_after)
        return dot(before, before) < dot(after, after) ? before : after;
    return has_before ? before : has_after ? after : float2(0);
}

__device__ Field field_at(const Image& image, Pixel p)
{
    const float2 here = image.at(p.x, p.y).xy();
    return {here, slope(image, p, here, {1, 0}), slope(image, p, here, {0, 1})};
}
