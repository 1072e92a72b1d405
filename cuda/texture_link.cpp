#include "cuda/texture_link.h"

#include <algorithm>
#include <array>

// From cudaGL.h, which would make a headless build need OpenGL's headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" CUresult cuGLGetDevices_v2(unsigned* count, CUdevice* devices, unsigned most, int which);
extern "C" CUresult cuGraphicsGLRegisterImage(CUgraphicsResource* resource, unsigned image, unsigned target,
                                              unsigned flags);
// NOLINTEND(readability-identifier-naming)

namespace pragmatte {
namespace {

constexpr int all_devices_of_context = 1;
constexpr unsigned gl_texture_2d = 0x0DE1;

struct Graphics {
    const SharedLibrary& library = driver().library;

    PRAGMATTE_IMPORT(devices, cuGLGetDevices_v2);
    PRAGMATTE_IMPORT(register_image, cuGraphicsGLRegisterImage);
    PRAGMATTE_IMPORT(unregister, cuGraphicsUnregisterResource);
    PRAGMATTE_IMPORT(map, cuGraphicsMapResources);
    PRAGMATTE_IMPORT(unmap, cuGraphicsUnmapResources);
    PRAGMATTE_IMPORT(array, cuGraphicsSubResourceGetMappedArray);
    PRAGMATTE_IMPORT(copy, cuMemcpy2DAsync);
};

const Graphics& graphics()
{
    static const Graphics loaded;
    return loaded;
}

class CudaTextureLink final : public TextureLink {
public:
    CudaTextureLink(SharedContext context, CUgraphicsResource resource)
        : context_(std::move(context)), resource_(resource)
    {
    }

    ~CudaTextureLink() override
    {
        context_->enter();
        graphics().unregister(resource_);
    }

    CudaTextureLink(const CudaTextureLink&) = delete;
    CudaTextureLink& operator=(const CudaTextureLink&) = delete;

    /// It uses the default stream, which no queue of ours waits for or holds up.
    void write(DeviceAddress pixels, std::size_t row_bytes, int width, int height) override
    {
        constexpr std::string_view what = "copy a picture to the screen";
        const Driver& api = context_->enter();
        CUDA_MEMCPY2D rows{};
        rows.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        rows.srcDevice = pixels;
        rows.srcPitch = row_bytes;
        rows.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        rows.WidthInBytes = std::size_t{4} * width;
        rows.Height = height;
        api.check(graphics().map(1, &resource_, nullptr), what);
        const CUresult found = graphics().array(&rows.dstArray, resource_, 0, 0);
        const CUresult copied = found == CUDA_SUCCESS ? graphics().copy(&rows, nullptr) : found;
        api.check(graphics().unmap(1, &resource_, nullptr), what);
        api.check(copied, what);
        api.check(api.wait_for_stream(nullptr), what);
    }

private:
    SharedContext context_;
    CUgraphicsResource resource_;
};

} // namespace

std::unique_ptr<TextureLink> link_texture(const SharedContext& context, CUdevice device, unsigned texture)
{
    context->enter();
    std::array<CUdevice, 16> drawing{};
    unsigned count = 0;
    CUgraphicsResource resource = nullptr;
    const bool is_linked =
        graphics().devices(&count, drawing.data(), drawing.size(), all_devices_of_context) == CUDA_SUCCESS &&
        std::count(drawing.begin(), drawing.begin() + count, device) > 0 &&
        graphics().register_image(&resource, texture, gl_texture_2d, CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD) ==
            CUDA_SUCCESS;
    return is_linked ? std::make_unique<CudaTextureLink>(context, resource) : nullptr;
}

} // namespace pragmatte
