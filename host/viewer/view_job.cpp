#include "host/viewer/view_job.h"

#include "host/core/base/error.h"
#include "host/engine/pipeline/frame_pipeline.h"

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
            .keep = job.request.quality == Quality::Draft ? Keep::Drafts : Keep::Everything,
            .time = job.request.time,
            .whole_sources = true,
            .cancellation = cancellation};
}

SharedFrame failed(const ViewFailure& failure)
{
    const Hash key = Hasher().add(failure.node).add(failure.cause).finish();
    return std::make_shared<ViewFrame>(ViewFrame{.key = key, .failure = failure});
}

template <class Work>
SharedFrame or_failure(const Work& work)
{
    try {
        return work();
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

SharedFrame render(const ViewJob& job, Lowered& lowered, const RenderOptions& options)
{
    const auto rasters = job.renderer->render(lowered.view.evaluator().stages(), lowered.targets, options);
    const ViewDescription& description = lowered.view.description();
    auto frame = std::make_shared<ViewFrame>(ViewFrame{lowered.key, description});
    Device& device = job.renderer->device();
    if (job.stays_on_device && device.kind() == DeviceKind::Cuda && !description.region.empty())
        frame->pixels = {.box = description.region, .device = {job.renderer, &device}, .raster = rasters[0]};
    else
        frame->pixels = Bitmap::copy_of(rasters[0], description.region);
    if (job.scopes)
        frame->scopes = read_scopes(std::span(rasters).subspan(1));
    return frame;
}

class PlayedFrame final : public PipelinedFrame {
public:
    PlayedFrame(ViewJob job, const ViewSequence& sequence) : job_(std::move(job)), sequence_(sequence) {}

    /// It is evaluated only now: playback keeps every result, and so has no use for claims ahead of their turn.
    std::size_t peak_bytes() override
    {
        std::size_t bytes = 0;
        frame_ = or_failure([&] {
            SharedFrame known = sequence_.find(lowered_.emplace(job_).key);
            if (!known)
                bytes = job_.renderer->peak_bytes(lowered_->view.evaluator().stages(), lowered_->targets, options_);
            return known;
        });
        return bytes;
    }

    void run(Queue& queue, const std::shared_future<void>&) override
    {
        options_.queue = &queue;
        if (!frame_)
            frame_ = or_failure([&] { return render(job_, *lowered_, options_); });
    }

    bool conclude() override { return sequence_.take(job_, frame_); }

private:
    ViewJob job_;
    const ViewSequence& sequence_;
    RenderOptions options_ = options_for(job_, sequence_.cancellation);
    std::optional<Lowered> lowered_;
    SharedFrame frame_;
};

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
    return or_failure([&] {
        Lowered lowered(job);
        const SharedFrame known = find(lowered.key);
        return known ? known : render(job, lowered, options_for(job, cancellation));
    });
}

void render_frames(const Renderer& renderer, const ViewSequence& sequence)
{
    run_frames(renderer, [&]() -> std::unique_ptr<PipelinedFrame> {
        std::optional<ViewJob> job = sequence.next();
        return job ? std::make_unique<PlayedFrame>(std::move(*job), sequence) : nullptr;
    });
}

SharedFrame on_host(const SharedFrame& frame)
{
    if (!frame->pixels.device)
        return frame;
    return or_failure([&] {
        auto copy = std::make_shared<ViewFrame>(*frame);
        copy->pixels = Bitmap::copy_of(frame->pixels.raster, frame->pixels.box);
        return copy;
    });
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
