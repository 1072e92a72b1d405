#include "host/nodes/color/shaders.h"

#include "host/nodes/color/processor.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

ShaderTexture make_texture(const std::string& type, const std::string& name, std::span<const float> values)
{
    return {
        type,
        {name, std::make_shared<std::vector<float>>(values.begin(), values.end()), Hasher().add_all(values).finish()}};
}

std::vector<ShaderTexture> textures_of(const ocio::GpuShaderDesc& shader)
{
    std::vector<ShaderTexture> textures;
    const char* texture = nullptr;
    const char* sampler = nullptr;
    const float* values = nullptr;
    ocio::Interpolation interpolation{};
    for (unsigned i = 0; i < shader.getNumTextures(); ++i) {
        unsigned width = 0;
        unsigned height = 0;
        ocio::GpuShaderDesc::TextureType type{};
        ocio::GpuShaderDesc::TextureDimensions dimensions{};
        shader.getTexture(i, texture, sampler, width, height, type, dimensions, interpolation);
        shader.getTextureValues(i, values);
        const unsigned channels = type == ocio::GpuShaderDesc::TEXTURE_RED_CHANNEL ? 1 : 3;
        const bool linear = interpolation != ocio::INTERP_NEAREST;
        textures.push_back(make_texture(fmt::format("sampler2D<{}, {}, {}, {}>", width, height, channels, linear),
                                        sampler, {values, width * height * channels}));
    }
    for (unsigned i = 0; i < shader.getNum3DTextures(); ++i) {
        unsigned size = 0;
        shader.get3DTexture(i, texture, sampler, size, interpolation);
        shader.get3DTextureValues(i, values);
        textures.push_back(make_texture(fmt::format("sampler3D<{}, {}>", size, interpolation != ocio::INTERP_NEAREST),
                                        sampler, {values, size * size * size * 3}));
    }
    return textures;
}

Shader generated_shader(const ocio::ConstTransformRcPtr& steps, const std::string& prefix)
{
    auto shader = ocio::GpuShaderDesc::CreateShaderDesc();
    shader->setLanguage(ocio::GPU_LANGUAGE_GLSL_4_0);
    shader->setFunctionName(shader_function);
    shader->setResourcePrefix(prefix.c_str());
    processor_without_config(steps)->getOptimizedGPUProcessor(lossless)->extractGpuShaderInfo(shader);
    return {shader->getShaderText(), textures_of(*shader)};
}

/// OpenColorIO's shader resamples the inverse of a 1D table, which rounds off its corners. This one searches the table.
Shader inverse_curve_shader(const ocio::Lut1DTransform& lut, const std::string& prefix)
{
    const std::size_t size = lut.getLength();
    std::vector<float> values(3 * size);
    for (std::size_t i = 0; i < size; ++i)
        lut.getValue(i, values[i], values[size + i], values[2 * size + i]);

    const std::string name = prefix + "_curves";
    std::string calls;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        // Made to rise: a falling curve is negated, and a dip is filled. A flat start counts from its end.
        const std::span curve = std::span(values).subspan(channel * size, size);
        const int sign = curve.front() < curve.back() ? 1 : -1;
        for (std::size_t i = 0; i < size; ++i)
            curve[i] = std::max(curve[i] * sign, i == 0 ? curve[0] * sign : curve[i - 1]);
        const auto start = std::upper_bound(curve.begin(), curve.end(), curve.front()) - curve.begin() - 1;
        calls += fmt::format("invert_curve({}, {}, {}, inPixel[{}] * {}), ", name, channel, start, channel, sign);
    }
    return {fmt::format("\nvec4 {}(vec4 inPixel) {{ return vec4({}inPixel.a); }}", shader_function, calls),
            {make_texture(fmt::format("RisingCurves<{}>", size), name, values)}};
}

} // namespace

std::optional<std::vector<Shader>> shaders_for(const ocio::Processor& processor)
{
    std::vector<Shader> shaders;
    const auto prefix = [&] { return fmt::format("part{}", shaders.size()); };
    const auto steps = processor.createGroupTransform();
    auto pending = ocio::GroupTransform::Create();
    const auto flush = [&] {
        if (pending->getNumTransforms() > 0)
            shaders.push_back(generated_shader(pending, prefix()));
        pending = ocio::GroupTransform::Create();
    };
    for (int i = 0; i < steps->getNumTransforms(); ++i) {
        const ocio::TransformRcPtr& step = steps->getTransform(i);
        const bool inverse = step->getDirection() == ocio::TRANSFORM_DIR_INVERSE;
        if (inverse && step->getTransformType() == ocio::TRANSFORM_TYPE_LUT3D)
            return std::nullopt;
        const auto curve = ocio::DynamicPtrCast<ocio::Lut1DTransform>(step);
        if (inverse && curve && !curve->getInputHalfDomain() && curve->getHueAdjust() == ocio::HUE_NONE) {
            flush();
            shaders.push_back(inverse_curve_shader(*curve, prefix()));
        } else {
            pending->appendTransform(step);
        }
    }
    flush();
    return shaders;
}

} // namespace pragmatte
