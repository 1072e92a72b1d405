#include "ui/viewer/model/prober.h"

#include "host/evaluate/evaluator.h"

namespace pragmatte {
namespace {

std::array<float, 4> probe_scene(const Scene& scene, const ProbeRequest& request, const Cancellation& cancellation)
{
    return probe(*scene.graph, *scene.library, scene.engine->renderer, request,
                 {.fusion = scene.fusion, .keep = Keep::Sources, .whole_sources = true, .cancellation = cancellation});
}

std::optional<Format> first_input_format(const Scene& scene, const std::string& node, int frame)
{
    try {
        Evaluator evaluator(*scene.graph, *scene.library);
        const Picture& input = evaluator.input(node, 0, frame);
        return input.connected ? std::optional(input.format) : std::nullopt;
    } catch (const std::exception&) {
        // The viewer and the node show what is wrong.
        return std::nullopt;
    }
}

} // namespace

const std::optional<Reading>& Prober::watch(const ProbeRequest& request)
{
    const Scene scene = editor_.scene();
    if (request == watched_ && scene.revision == watched_revision_)
        return reading_;
    watched_ = request;
    watched_revision_ = scene.revision;
    watching_.follow([this, scene, request](const Cancellation& cancellation) {
        std::optional<Reading> reading;
        try {
            reading = {request.area, probe_scene(scene, request, cancellation)};
        } catch (const std::exception&) {
            // The viewer shows what is wrong.
        }
        editor_.mailbox.post([this, reading] { reading_ = reading; });
    });
    return reading_;
}

void Prober::ask(std::function<std::function<void()>(const Scene& scene)> question)
{
    asking_.follow([this, scene = editor_.scene(), question = std::move(question)](const Cancellation&) {
        try {
            editor_.mailbox.post(question(scene));
        } catch (const std::exception& error) {
            editor_.mailbox.post([this, text = std::string(error.what())] { editor_.say(Message::Kind::Error, text); });
        }
    });
}

void Prober::sample(const ProbeRequest& request, Answer answer)
{
    ask([request, answer = std::move(answer)](const Scene& scene) {
        return [answer, values = probe_scene(scene, request, {})] { answer(values); };
    });
}

std::optional<Format> Prober::input_format(const std::string& node)
{
    const Scene scene = editor_.scene();
    if (node != format_node_)
        format_.reset();
    else if (scene.revision == format_revision_)
        return format_;
    format_node_ = node;
    format_revision_ = scene.revision;
    describing_.follow([this, scene, node, frame = editor_.frame](const Cancellation&) {
        editor_.mailbox.post([this, node, format = first_input_format(scene, node, frame)] {
            if (node == format_node_)
                format_ = format.value_or(editor_.project().format);
        });
    });
    return format_;
}

void Prober::wait() const
{
    watching_.wait();
    asking_.wait();
    describing_.wait();
}

} // namespace pragmatte
