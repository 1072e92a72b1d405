#include "host/viewer/scopes.h"

#include "host/engine/evaluate/apply_operator.h"
#include "host/viewer/zoom.h"

#include <cstring>

namespace pragmatte {
namespace {

RenderTarget add_scope(const NodeContext& context, const Picture& samples, const std::string& file,
                       const Format& format, PixelType type)
{
    const OperatorHandle op = internal_operator("host/viewer/kernels/" + file);
    const Picture scope = apply_operator(context, op, Parameters(op->definition).set("channels", "all"),
                                         std::array{&samples}, {.format = format, .box = format.box()});
    return {context.stages.add_copy(viewer_node, scope.pack(rgba_group()), format.box(), type)};
}

} // namespace

std::array<RenderTarget, 3> add_scopes(ViewStages& view)
{
    std::array<RenderTarget, 3> targets;
    view.evaluator().with_context(viewer_node, 0, [&](const NodeContext& context) {
        const Picture samples = view.displayed_samples(context, scope_columns, scope_rows);
        targets = {add_scope(context, samples, "scope_histogram.cu", {scope_levels, 1}, PixelType::Float),
                   add_scope(context, samples, "scope_waveform.cu", {scope_columns, scope_levels}, PixelType::Uint8),
                   add_scope(context, samples, "scope_vectors.cu", {scope_levels, scope_levels}, PixelType::Uint8)};
    });
    return targets;
}

Scopes read_scopes(std::span<const Raster> rasters)
{
    Scopes scopes{.histogram = std::vector<std::array<float, 4>>(scope_levels),
                  .waveform = Bitmap::copy_of(rasters[1], rasters[1].box),
                  .vectorscope = Bitmap::copy_of(rasters[2], rasters[2].box)};
    std::memcpy(scopes.histogram.data(), rasters[0].buffer->on_host(Access::Read), rasters[0].bytes());
    return scopes;
}

} // namespace pragmatte
