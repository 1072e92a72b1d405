#include "ui/graph/model/kernel_timer.h"

#include "host/engine/evaluate/evaluator.h"

#include <array>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::chrono::milliseconds pause{300};

/// For the node's rgba, over its whole format.
std::vector<KernelReport> measure(const Scene& scene, const std::string& node, int frame,
                                  const Cancellation& cancellation)
{
    Evaluator evaluator(*scene.graph, *scene.library);
    const Picture& picture = evaluator.picture(node, frame);
    const StageId result = evaluator.stages().gather(node, picture.pack(rgba_group()), picture.box);
    const std::array targets{RenderTarget{result, picture.format.box()}};
    RenderOptions options{.fusion = scene.fusion == Fusion::None ? Fusion::None : Fusion::Full,
                          .keep = Keep::Sources,
                          .cancellation = cancellation};
    // The first run reads the files and compiles.
    scene.engine->renderer.render(evaluator.stages(), targets, options);
    std::vector<KernelReport> kernels;
    options.report = &kernels;
    scene.engine->renderer.render(evaluator.stages(), targets, options);
    return kernels;
}

} // namespace

void KernelTimer::update()
{
    Scene scene = editor_.scene();
    const std::string node = editor_.show_kernels ? editor_.viewed.at(editor_.shown) : std::string();
    const Subject now = node.empty() ? Subject() : Subject{scene.revision, editor_.frame, node};
    if (std::exchange(wanted_, now) != now) {
        due_ = Mailbox::Clock::now() + pause;
        started_ = {};
        worker_.cancel();
    }
    if (node.empty()) {
        editor_.kernels.clear();
        engine_.reset();
    }
    if (started_ == now)
        return;
    if (Mailbox::Clock::now() < due_) {
        editor_.mailbox.wake_at(due_);
        return;
    }
    if (!engine_ || engine_->device != scene.engine->device)
        engine_ = std::make_shared<Engine>(scene.engine->device, scene.engine->renderer.memory_budget() / 4);
    scene.engine = engine_;
    started_ = now;
    worker_.restart([this, scene, now, node, frame = editor_.frame](const Cancellation& cancellation) {
        std::vector<KernelReport> kernels;
        try {
            kernels = measure(scene, node, frame, cancellation);
        } catch (const std::exception&) {
            // The viewer runs into the same failure, and reports it.
            cancellation.check();
        }
        editor_.mailbox.post([this, now, kernels] {
            if (now == started_)
                editor_.kernels = kernels;
        });
    });
}

} // namespace pragmatte
