#include "host/color/color_program.h"

#include "host/base/error.h"
#include "host/color/glsl.h"
#include "host/color/processor.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <mutex>

namespace pragmatte {
namespace {

/// Exposure and the like can be "dynamic" in a config, which would make them uniforms.
constexpr auto lossless =
    static_cast<ocio::OptimizationFlags>(ocio::OPTIMIZATION_LOSSLESS | ocio::OPTIMIZATION_NO_DYNAMIC_PROPERTIES);

/// A transform of no more steps is as cheap as a table, and is never baked.
constexpr int cheap_steps = 3;
constexpr std::size_t most_programs = 256;

/// The shader for the inverse of a 3D table is only a coarse table of its own.
bool inverts_3d_table(const ocio::Processor& processor)
{
    const auto steps = processor.createGroupTransform();
    for (int i = 0; i < steps->getNumTransforms(); ++i) {
        const auto& step = steps->getTransform(i);
        if (step->getTransformType() == ocio::TRANSFORM_TYPE_LUT3D &&
            step->getDirection() == ocio::TRANSFORM_DIR_INVERSE)
            return true;
    }
    return false;
}

ColorTable make_table(const char* argument, const float* values, std::size_t count)
{
    auto copy = std::make_shared<const std::vector<float>>(values, values + count);
    const Hash hash = Hasher().add_all(std::span(*copy)).finish();
    return {argument, std::move(copy), hash};
}

std::vector<ShaderTexture> collect_textures(const ocio::GpuShaderDesc& shader, std::vector<ColorTable>& tables)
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
        shader.getTexture(i, texture, sampler, width, height, type, interpolation);
        shader.getTextureValues(i, values);
        const unsigned channels = type == ocio::GpuShaderDesc::TEXTURE_RED_CHANNEL ? 1 : 3;
        textures.push_back({sampler, fmt::format("sampler2D<{}, {}, {}>", width, height, channels)});
        tables.push_back(make_table(sampler, values, width * height * channels));
    }
    for (unsigned i = 0; i < shader.getNum3DTextures(); ++i) {
        unsigned size = 0;
        shader.get3DTexture(i, texture, sampler, size, interpolation);
        shader.get3DTextureValues(i, values);
        textures.push_back({sampler, fmt::format("sampler3D<{}, {}>", size, interpolation != ocio::INTERP_NEAREST)});
        tables.push_back(make_table(sampler, values, size * size * size * 3));
    }
    return textures;
}

/// Leaves the program without an operator if a kernel cannot express the transform.
void generate_operator(const ocio::Processor& processor, ColorProgram& program)
{
    if (inverts_3d_table(processor))
        return;
    auto shader = ocio::GpuShaderDesc::CreateShaderDesc();
    shader->setLanguage(ocio::GPU_LANGUAGE_GLSL_4_0);
    shader->setFunctionName(shader_function);
    processor.getOptimizedGPUProcessor(lossless)->extractGpuShaderInfo(shader);
    if (shader->getNumUniforms() > 0)
        return;
    const std::vector<ShaderTexture> textures = collect_textures(*shader, program.tables);
    if (const auto source = operator_from_glsl(shader->getShaderText(), textures))
        program.op = generated_operator("color_transform", *source);
}

ColorProgram compile(const ocio::Processor& stated, Fidelity fidelity, const Hash& hash)
{
    ocio::ConstProcessorRcPtr processor = stated.getOptimizedProcessor(lossless);
    if (fidelity == Fidelity::Preview && (processor->getNumTransforms() > cheap_steps || inverts_3d_table(*processor)))
        processor = bake_processor(*processor);

    ColorProgram program{.hash = hash, .changes_nothing = processor->isNoOp()};
    program.process = [cpu = processor->getOptimizedCPUProcessor(lossless)](std::span<float> pixels) {
        ocio::PackedImageDesc image(pixels.data(), static_cast<long>(pixels.size() / 4), 1, 4);
        cpu->apply(image);
    };
    std::array<float, 4> black{};
    program.process(black);
    program.keeps_black = std::abs(black[0]) + std::abs(black[1]) + std::abs(black[2]) < 1e-7F;
    if (!program.changes_nothing)
        generate_operator(*processor, program);
    return program;
}

/// Where a transform's processor comes from, and all that decides it.
struct Recipe {
    Hasher key;
    std::function<ocio::ConstProcessorRcPtr()> make;
};

Recipe recipe(const Project& project, const ColorspaceChange& change)
{
    const auto config = color_config(project);
    return {Hasher().add(config->native->identity).add(change.from).add(change.to),
            [config, &change] { return make_processor(*config, change); }};
}

Recipe recipe(const Project& project, const DisplayView& view)
{
    const auto config = color_config(project);
    return {Hasher().add(config->native->identity).add(view.from).add(view.display).add(view.view).add(view.inverse),
            [config, &view] { return make_processor(*config, view); }};
}

Recipe recipe(const Project&, const LutFile& lut)
{
    const Hash file = color_file_identity(lut.path, "LUT");
    return {Hasher().add(file).add(lut.interpolation).add(lut.inverse).add(lut.correction),
            [&lut] { return make_processor(lut); }};
}

} // namespace

std::shared_ptr<const ColorProgram> color_program(const Project& project, const ColorTransform& transform,
                                                  Fidelity fidelity)
{
    static std::mutex mutex;
    static std::map<Hash, std::shared_ptr<const ColorProgram>> programs;

    Recipe wanted = std::visit([&](const auto& kind) { return recipe(project, kind); }, transform);
    const Hash key = wanted.key.add(transform.index()).add(fidelity).finish();
    if (const std::lock_guard lock(mutex); programs.contains(key))
        return programs.at(key);

    try {
        auto program = std::make_shared<const ColorProgram>(compile(*wanted.make(), fidelity, key));
        const std::lock_guard lock(mutex);
        if (programs.size() >= most_programs)
            programs.clear();
        return programs.emplace(key, std::move(program)).first->second;
    } catch (const ocio::Exception& error) {
        throw Error(error.what());
    }
}

} // namespace pragmatte
