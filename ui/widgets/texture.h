// A bitmap in OpenGL.
#pragma once

#include "host/viewer/bitmap.h"
#include "ui/widgets/theme.h"

#include <memory>

namespace pragmatte {

enum class Magnify { Sharp, Smooth };

class Texture {
public:
    explicit Texture(Magnify magnify);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    /// Uploads the bitmap, unless it is the one that was drawn last.
    void draw(const std::shared_ptr<const Bitmap>& bitmap, const ImRect& place, ImU32 tint = IM_COL32_WHITE);

private:
    unsigned name_ = 0;
    std::shared_ptr<const Bitmap> uploaded_;
};

} // namespace pragmatte
