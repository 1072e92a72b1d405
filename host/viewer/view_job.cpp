#include "host/viewer/view_job.h"

#include "host/core/base/error.h"

#include <new>

namespace pragmatte {
namespace {

/// The stages of a job, and what is wanted of them: the picture, then the scopes.
struct Lowered {
    ViewStages view;
    std::vector<RenderTarget> targets;
    Hash key;

    explicit Lowered(const ViewJob& job)
        : view(*job.graph, *job.library, job.request, job.renderer->device().kind()), targets{view.target()}
    {
        if (job.scopes) {
            const auto scopes = add_scopes(view);
            targets.insert(targets.end(), scopes.begin(), scopes.end());
        }
        Hasher hasher;
        for (const RenderTarget& target : targets)
            hasher.add(view.evaluator().stages()[target.stage].hash).add(target.region);
        // A frame also shows its description.
        const ViewDescription& description = view.description();
        hasher.add(description.box).add(description.format.box()).add(description.format.pixel_aspect);
        for (const std::string& layer : description.layers)
            hasher.add(layer);
        for (const NodeWarning& warning : description.warnings)
            hasher.add(warning.node).add(warning.message);
        key = hasher.add(description.layer)
                  .add(description.config->file)
                  .add(description.display)
                  .add(description.view)
                  .finish();
    }
};

RenderOptions options_for(const ViewJob& job, const Cancellation& cancellation)
{
    return {.fusion = job.fusion,
            .draft_time = job.request.quality == Quality::Draft ? std::optional(job.request.time) : std::nullopt,
            .whole_sources = true,
            .cancellation = cancellation};
}

SharedFrame failed(const ViewFailure& failure)
{
    const Hash key = Hasher().add(failure.node).add(failure.cause).finish();
    return std::make_shared<ViewFrame>(ViewFrame{.key = key, .failure = failure});
}

} // namespace

bool same_sequence(const ViewJob& a, const ViewJob& b)
{
    ViewRequest aligned = b.request;
    aligned.time = a.request.time;
    aligned.quality = a.request.quality;
    return a.revision == b.revision && a.scopes == b.scopes && a.request == aligned;
}

SharedFrame render_frame(const ViewJob& job, const FindFrame& find, const Cancellation& cancellation)
{
    try {
        Lowered lowered(job);
        if (SharedFrame known = find(lowered.key))
            return known;
        const RenderOptions options = options_for(job, cancellation);
        const auto rasters = job.renderer->render(lowered.view.evaluator().stages(), lowered.targets, options);
        const ViewDescription& description = lowered.view.description();
        auto frame = std::make_shared<ViewFrame>(
            ViewFrame{lowered.key, description, Bitmap::copy_of(rasters[0], description.region)});
        if (job.scopes)
            frame->scopes = read_scopes(std::span(rasters).subspan(1));
        return frame;
    } catch (const Cancelled&) {
        throw;
    } catch (const NodeError& error) {
        return failed({error.node(), error.cause()});
    } catch (const OutOfMemory& error) {
        return failed({{}, error.what()});
    } catch (const DeviceError& error) {
        return failed({{}, error.what(), true});
    } catch (const std::bad_alloc&) {
        return failed({{}, "there is not enough memory for this picture"});
    } catch (const std::exception& error) {
        return failed({{}, error.what()});
    }
}

std::optional<Hash> frame_key(const ViewJob& job)
{
    try {
        return Lowered(job).key;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void prepare_for_panning(const ViewJob& job, const Cancellation& cancellation)
{
    try {
        ViewStages view(*job.graph, *job.library, job.request, job.renderer->device().kind());
        const StageGraph& stages = view.evaluator().stages();
        const RenderOptions options = options_for(job, cancellation);
        if (job.renderer->peak_bytes(stages, view.whole_pictures(), options) <= job.renderer->memory_budget() / 2)
            job.renderer->render(stages, view.whole_pictures(), options);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        // Nobody has asked to see those parts. If someone does, that render reports what is wrong.
    }
}

} // namespace pragmatte
