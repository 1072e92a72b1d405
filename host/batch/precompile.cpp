#include "host/batch/precompile.h"

#include "host/batch/write_output.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/engine/execute/program_list.h"

#include <algorithm>
#include <map>
#include <set>

namespace pragmatte {
namespace {

using Choices = std::set<Hash>;

/// The Writes that have work to do at each frame.
std::map<int, std::vector<std::string>> writes_by_frame(const BatchPass& pass, const BatchOptions& options)
{
    std::map<int, std::vector<std::string>> writes;
    for (const ScheduledWrite& write : pass)
        for (const int frame : write.frames)
            if (!options.skip_existing || !file_has_content(write.file.path(frame)))
                writes[frame].push_back(write.node);
    return writes;
}

/// Which Writes render together is a choice too.
Choices choices_at(const std::shared_ptr<const PreparedGraph>& graph, std::span<const std::string> writes, int frame)
{
    Evaluator evaluator(graph);
    Choices choices;
    Hasher company;
    for (const std::string& write : writes) {
        company.add(write);
        try {
            choices.merge(evaluator.choices(write, frame));
        } catch (const Error&) {
            // The frame reports it.
        }
    }
    choices.insert(company.finish());
    return choices;
}

/// A greedy set cover: each frame is the one with the most choices that those before it lack.
std::vector<int> covering_frames(std::map<Choices, int> frames_by_choices)
{
    std::vector<int> frames;
    Choices covered;
    const auto novelty = [&](const auto& entry) {
        return std::ranges::count_if(entry.first, [&](const Hash& choice) { return !covered.contains(choice); });
    };
    while (!frames_by_choices.empty()) {
        const auto& [choices, frame] = *std::ranges::max_element(frames_by_choices, {}, novelty);
        frames.push_back(frame);
        covered.insert(choices.begin(), choices.end());
        std::erase_if(frames_by_choices, [&](const auto& entry) { return novelty(entry) == 0; });
    }
    return frames;
}

void add_frame(ProgramList& list, const std::shared_ptr<const PreparedGraph>& graph,
               std::span<const std::string> writes, int frame, DeviceKind device)
{
    Evaluator evaluator(graph);
    std::vector<StageId> outputs;
    for (const std::string& write : writes) {
        try {
            for (const RenderTarget& target : add_write_output(evaluator, write, frame, device).targets)
                outputs.push_back(target.stage);
        } catch (const Error&) {
            // The frame reports it.
        }
    }
    list.add(evaluator.stages(), outputs);
}

} // namespace

void precompile(const std::shared_ptr<const PreparedGraph>& graph, const BatchPass& pass, Device& device,
                const BatchOptions& options)
{
    const auto writes = writes_by_frame(pass, options);
    std::map<Choices, int> frames_by_choices;
    for (auto frame = writes.begin(); frame != writes.end() && writes.size() > 1; ++frame) {
        options.cancellation.check();
        frames_by_choices.emplace(choices_at(graph, frame->second, frame->first), frame->first);
    }
    // If the frames are all alike, the first compiles for all of them while it reads its files.
    if (frames_by_choices.size() < 2)
        return;

    ProgramList list(device.kind(), options.fusion == Fusion::None ? Partition::ByNode : Partition::Fused);
    for (const int frame : covering_frames(std::move(frames_by_choices)))
        add_frame(list, graph, writes.at(frame), frame, device.kind());
    list.compile_all(
        [&](const Program& program) {
            try {
                device.load(program);
            } catch (const Error&) {
                // The device remembers it, and the frames that need the program name its node.
            }
        },
        options.cancellation);
}

} // namespace pragmatte
