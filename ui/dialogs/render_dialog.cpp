#include "ui/dialogs/render_dialog.h"

#include "host/batch/write_output.h"
#include "host/core/base/error.h"
#include "host/core/base/frame_range.h"
#include "host/graph/resolver.h"
#include "ui/dialogs/modal.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace pragmatte {
namespace {

constexpr float label_width = 64;

void row_label(std::string_view text)
{
    ImGui::AlignTextToFramePadding();
    label(text, color::dim_text);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + px(label_width));
}

} // namespace

void RenderDialog::begin(const std::vector<std::string>& requested)
{
    const Scene scene = editor_.scene();
    const Project& project = editor_.project();
    frames_ = project.first_frame == project.last_frame ? std::to_string(project.first_frame)
                                                        : fmt::format("{}-{}", project.first_frame, project.last_frame);
    writes_.clear();
    error_.clear();
    try {
        ParameterResolver resolver(*scene.graph, *scene.library);
        for (const std::string& path : requested.empty() ? active_writes(*scene.graph, *scene.library) : requested)
            writes_.push_back({path, resolver.resolve(path, "file", editor_.frame).text});
    } catch (const Error& error) {
        error_ = error.what();
    }
    if (writes_.empty() && error_.empty())
        error_ = "There is no Write to render. Select a node and press W to add one.";
}

void RenderDialog::draw_choices()
{
    for (Write& write : writes_) {
        row_label(&write == &writes_.front() ? "Writes" : "");
        checkbox("render.write." + write.path, write.chosen, write.path);
        const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
        draw_text({item.Max.x + px(12), item.Min.y, ImGui::GetCurrentWindow()->WorkRect.Max.x, item.Max.y},
                  write.file.empty() ? "no file" : write.file, write.file.empty() ? color::error : color::faint_text);
    }
    row_label("Frames");
    text_field("render.frames", frames_, px(180), "1-50x2");
    ImGui::SameLine();
    if (button("render.this_frame", "This frame"))
        frames_ = std::to_string(editor_.frame);
    row_label("");
    checkbox("render.skip_existing", skip_existing_, "Skip frames whose files exist");
    row_label("");
    checkbox("render.keep_going", keep_going_, "Go on after a frame fails");
}

bool RenderDialog::start()
{
    BatchOptions options{.keep_going = keep_going_, .skip_existing = skip_existing_};
    for (const Write& write : writes_)
        if (write.chosen)
            options.writes.push_back(write.path);
    try {
        options.frames = parse_frames(frames_);
        error_ = job_.progress()          ? "Another render is running."
                 : options.writes.empty() ? "Choose at least one Write."
                                          : "";
    } catch (const std::invalid_argument& error) {
        error_ = error.what();
    }
    if (error_.empty())
        job_.start(std::move(options));
    return error_.empty();
}

void RenderDialog::draw(const std::vector<std::string>& requested)
{
    if (!std::exchange(open_, true))
        begin(requested);
    begin_modal("Render", px(500, 0));
    if (!writes_.empty())
        draw_choices();
    if (!error_.empty())
        paragraph(error_, writes_.empty() ? color::dim_text : color::error);
    ImGui::Spacing();
    const std::vector<std::string> labels =
        writes_.empty() ? std::vector<std::string>{"OK"} : std::vector<std::string>{"Render", "Cancel"};
    const std::optional<int> pressed = modal_buttons(labels);
    end_modal();
    if (pressed && (writes_.empty() || pressed == 1 || start())) {
        open_ = false;
        editor_.render_request.reset();
    }
}

} // namespace pragmatte
