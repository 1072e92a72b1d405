// The host's side of a kernel's vector types.
#pragma once

namespace pragmatte::api {

struct alignas(8) Float2 {
    float x = 0;
    float y = 0;

    bool operator==(const Float2&) const = default;
};

/// Also a pixel: red, green, blue and alpha.
struct alignas(16) Float4 {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 0;

    bool operator==(const Float4&) const = default;
};

/// The size of an array, an image or a launch. One dimension is a single row.
struct Extent {
    int width = 0;
    int height = 1;

    bool operator==(const Extent&) const = default;
};

} // namespace pragmatte::api
