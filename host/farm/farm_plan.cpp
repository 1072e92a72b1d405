#include "host/farm/farm_plan.h"

#include "host/graph/expansion.h"
#include "host/graph/project.h"
#include "host/io/image_file.h"
#include "host/render/schedule.h"

#include <algorithm>
#include <set>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t usual_chunk = 10;
constexpr std::size_t most_tasks = 1000;

std::optional<fs::file_time_type> time_of(const std::string& path)
{
    std::error_code missing;
    const auto time = fs::last_write_time(path, missing);
    return missing ? std::nullopt : std::optional(time);
}

/// Whether the file is to be made; the plan notes it either way.
bool expect(FarmPlan& plan, const FarmRequest& request, ExpectedFile file)
{
    file.old_time = time_of(file.path);
    if (file.old_time && !request.overwrite) {
        ++plan.existing_files;
        return false;
    }
    plan.files.push_back(std::move(file));
    return true;
}

void add_pass(FarmPlan& plan, const FarmRequest& request, const RenderPass& pass)
{
    std::vector<FarmTask> tasks;
    std::vector<std::string> image_writes;
    std::set<int> frames;
    for (const ScheduledWrite& write : pass) {
        if (is_movie_path(write.file.text())) {
            if (expect(plan, request, {write.node, write.file.text(), write.frames}))
                tasks.push_back({{write.node}, write.frames});
            continue;
        }
        image_writes.push_back(write.node);
        for (const int frame : write.frames)
            if (expect(plan, request, {write.node, write.file.path(frame), {frame}}))
                frames.insert(frame);
    }

    const std::size_t room = most_tasks - std::min(tasks.size(), most_tasks - 1);
    const std::size_t chunk =
        request.chunk > 0 ? request.chunk : std::max(usual_chunk, (frames.size() + room - 1) / room);
    std::size_t placed = 0;
    for (const int frame : frames) {
        if (placed++ % chunk == 0)
            tasks.push_back({image_writes, {}});
        tasks.back().frames.push_back(frame);
    }
    if (!tasks.empty())
        plan.passes.push_back(std::move(tasks));
}

} // namespace

bool ExpectedFile::was_made() const
{
    const auto time = time_of(path);
    return time && time != old_time;
}

FarmPlan plan_farm(const Graph& graph, const Library& library, const FarmRequest& request)
{
    std::set<int> frames(request.frames.begin(), request.frames.end());
    const Project project = read_project(graph);
    for (int frame = project.first_frame; frame <= project.last_frame && request.frames.empty(); ++frame)
        frames.insert(frame);

    FarmPlan plan;
    const Expansion expanded(graph, library);
    const std::vector<int> sorted(frames.begin(), frames.end());
    for (const RenderPass& pass : schedule_writes(expanded.graph(), expanded.library(), request.writes, sorted))
        add_pass(plan, request, pass);
    return plan;
}

} // namespace pragmatte
