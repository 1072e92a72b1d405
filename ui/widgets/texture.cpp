#include "ui/widgets/texture.h"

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
    glDeleteTextures(1, &name_);
}

void Texture::draw(const std::shared_ptr<const Bitmap>& bitmap, const ImRect& place, ImU32 tint)
{
    const Box& box = bitmap->box;
    if (box.empty())
        return;
    if (bitmap != uploaded_) {
        glBindTexture(GL_TEXTURE_2D, name_);
        if (uploaded_ && uploaded_->box.width() == box.width() && uploaded_->box.height() == box.height())
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, box.width(), box.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                            bitmap->bytes.data());
        else
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, box.width(), box.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         bitmap->bytes.data());
        uploaded_ = bitmap;
    }
    ImGui::GetWindowDrawList()->AddImage(reinterpret_cast<ImTextureID>(std::uintptr_t{name_}), place.Min, place.Max,
                                         {0, 1}, {1, 0}, tint);
}

} // namespace pragmatte
