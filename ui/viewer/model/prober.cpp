#include "ui/viewer/model/prober.h"

#include "host/viewer/route.h"

namespace pragmatte {
namespace {

std::array<float, 4> probe_scene(const Scene& scene, const ProbeRequest& request, const Cancellation& cancellation)
{
    return probe(*scene.graph, *scene.library, scene.engine->renderer, request,
                 {.fusion = scene.fusion, .keep = Keep::Sources, .whole_sources = true, .cancellation = cancellation});
}

HandleSpace find_space(const Scene& scene, const std::string& node, const std::vector<std::string>& route, int frame,
                       HandleSpace space)
{
    try {
        Evaluator evaluator(*scene.graph, *scene.library);
        if (const Picture& input = evaluator.input(node, 0, frame); input.connected)
            space.input_format = input.format;
        if (const Matrix matrix = matrix_along(evaluator, route, frame); matrix.inverse())
            space.to_viewed = matrix;
    } catch (const std::exception&) {
        // The viewer and the node show what is wrong, and the handles may help to mend it.
    }
    return space;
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

std::optional<HandleSpace> Prober::handle_space(const std::string& node, const std::string& viewed)
{
    const Scene scene = editor_.scene();
    const std::string path = editor_.path_of(node);
    const std::tuple wanted(path, viewed, editor_.frame, scene.revision);
    if (wanted == placed_)
        return space_;
    if (path != std::get<0>(placed_))
        space_.reset();
    placed_ = wanted;

    std::vector<std::string> route = route_between(editor_.graph(), node, editor_.name_in_scope(viewed));
    for (std::string& step : route)
        step = editor_.path_of(step);
    describing_.follow(
        [this, scene, path, route, frame = editor_.frame, format = editor_.project().format](const Cancellation&) {
            editor_.mailbox.post([this, path, space = find_space(scene, path, route, frame, {format})] {
                if (path == std::get<0>(placed_))
                    space_ = space;
            });
        });
    return space_;
}

void Prober::wait() const
{
    watching_.wait();
    asking_.wait();
    describing_.wait();
}

} // namespace pragmatte
