#include "host/nodes/color/color_program.h"

#include "host/core/base/error.h"
#include "host/nodes/color/processor.h"
#include "host/nodes/color/shaders.h"

#include <array>
#include <cmath>
#include <map>
#include <mutex>

namespace pragmatte {
namespace {

/// A transform of no more steps is as cheap as a table, and is never baked.
constexpr int cheap_steps = 3;
constexpr std::size_t most_programs = 256;

/// Leaves the program without an operator if a kernel cannot express the transform.
void generate_operator(const ocio::Processor& processor, ColorProgram& program)
{
    const std::optional<std::vector<Shader>> shaders = shaders_for(processor);
    const std::optional<std::string> source = shaders ? operator_from_glsl(*shaders) : std::nullopt;
    if (!source)
        return;
    program.op = generated_operator("color_transform", *source);
    for (const Shader& shader : *shaders) {
        for (const ShaderTexture& texture : shader.textures)
            program.tables.push_back(texture.table);
    }
}

ColorProgram compile(const ocio::Processor& stated, Fidelity fidelity, const Hash& hash)
{
    ocio::ConstProcessorRcPtr processor = stated.getOptimizedProcessor(lossless);
    if (fidelity == Fidelity::Preview && (processor->getNumTransforms() > cheap_steps || !shaders_for(*processor)))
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
