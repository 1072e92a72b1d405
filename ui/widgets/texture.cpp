#include "ui/widgets/texture.h"

#include "host/core/base/error.h"

#include <GL/gl.h>

#include <cstdint>

namespace pragmatte {

Texture::Texture(Magnify magnify)
{
    glGenTextures(1, &name_);
    glBindTexture(GL_TEXTURE_2D, name_);
    const GLint filter = magnify == Magnify::Sharp ? GL_NEAREST : GL_LINEAR;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Texture::~Texture()
{
    link_.reset();
    glDeleteTextures(1, &name_);
}

void Texture::draw(const std::shared_ptr<const Bitmap>& bitmap, const ImRect& place, ImU32 tint)
{
    const Box& box = bitmap->box;
    if (box.empty())
        return;
    if (bitmap != uploaded_) {
        upload(*bitmap);
        uploaded_ = bitmap;
    }
    ImGui::GetWindowDrawList()->AddImage(reinterpret_cast<ImTextureID>(std::uintptr_t{name_}), place.Min, place.Max,
                                         {0, 1}, {1, 0}, tint);
}

void Texture::upload(const Bitmap& bitmap)
{
    const Box& box = bitmap.box;
    glBindTexture(GL_TEXTURE_2D, name_);
    if (!uploaded_ || uploaded_->box.width() != box.width() || uploaded_->box.height() != box.height()) {
        link_.reset();
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, box.width(), box.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    }
    const auto write = [&](const Bitmap& on_host) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, box.width(), box.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                        on_host.bytes.data());
    };
    try {
        if (!bitmap.device)
            write(bitmap);
        else if (!copy_on_device(bitmap))
            write(Bitmap::copy_of(bitmap.raster, box));
    } catch (const DeviceError&) {
        // The next render comes through the host, and reports the failure if it lasts.
        takes_from_device_ = false;
    }
}

bool Texture::copy_on_device(const Bitmap& bitmap)
{
    if (takes_from_device_ && (!link_ || linked_ != bitmap.device)) {
        link_.reset();
        linked_ = bitmap.device;
        link_ = linked_->link_texture(name_);
        takes_from_device_ = link_ != nullptr;
    }
    const Box& box = bitmap.box;
    if (takes_from_device_)
        link_->write(bitmap.address(box.x, box.y), bitmap.raster.row_bytes(), box.width(), box.height());
    return takes_from_device_;
}

} // namespace pragmatte
