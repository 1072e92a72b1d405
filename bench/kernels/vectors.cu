// The kernels of the `vectors` workload.

__global__ void add(ArrayView<float4> sum, ArrayView<const float4> a, ArrayView<const float4> b)
{
    if (const int i = Grid::tid(); i < sum.size())
        sum[i] = a[i] + b[i];
}

__global__ void dot_product(ArrayView<float> product, ArrayView<const float4> a, ArrayView<const float4> b)
{
    if (const int i = Grid::tid(); i < product.size())
        product[i] = dot(a[i], b[i]);
}

__global__ void matrix_add(ArrayView<float> sum, ArrayView<const float> a, ArrayView<const float> b, Pixel p)
{
    if (sum.contains(p.x, p.y))
        sum(p.x, p.y) = a(p.x, p.y) + b(p.x, p.y);
}

__global__ void matrix_multiply(ArrayView<float> product, ArrayView<const float> a, ArrayView<const float> b, Pixel p)
{
    if (!product.contains(p.x, p.y))
        return;
    float sum = 0;
    for (int k = 0; k < a.width(); ++k)
        sum += a(k, p.y) * b(p.x, k);
    product(p.x, p.y) = sum;
}
