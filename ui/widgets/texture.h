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

    /// False once a bitmap on a device has had to come through the host.
    bool takes_from_device() const { return takes_from_device_; }
    /// Whether a device has written it directly, and still may.
    bool is_linked() const { return linked_ && takes_from_device_; }

private:
    void upload(const Bitmap& bitmap);
    bool copy_on_device(const Bitmap& bitmap);

    unsigned name_ = 0;
    std::shared_ptr<const Bitmap> uploaded_;
    /// The link is to this device, which it needs.
    std::shared_ptr<Device> linked_;
    std::unique_ptr<TextureLink> link_;
    bool takes_from_device_ = true;
};

} // namespace pragmatte
