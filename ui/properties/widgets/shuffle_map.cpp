// A row for each output of a Shuffle: R, G, B and A always, and any others that the user adds.
#include "host/graph/literals.h"
#include "ui/properties/model/suggestions.h"
#include "ui/properties/parameter_widget.h"

namespace pragmatte {
namespace {

bool suits(const Operator& op, const ParameterDefinition& parameter)
{
    return op.definition.name == "shuffle" && parameter.name == "map";
}

std::string source_text(const Value* source)
{
    return !source ? std::string() : source->text() ? *source->text() : to_json(*source);
}

void draw_source(const ParameterRow& row, const std::string& output, const std::vector<std::string>& sources,
                 float width)
{
    ImGui::SameLine(0, px(20));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    draw_text({corner - px(20, 0), corner + ImVec2(0, ImGui::GetFrameHeight())}, "←", color::faint_text, 0.5f);
    std::string text = source_text(row.value.object.find(output));
    if (!suggesting_field(row.name() + "." + output, text, sources, width, "Unchanged"))
        return;
    Value map = row.value.object;
    if (text.empty())
        map.erase(output);
    else
        map.set(output, as_number(text) ? Value(*as_number(text)) : Value(text));
    row.set(map);
}

/// An empty name removes the output.
void rename_output(const ParameterRow& row, const std::string& from, const std::string& to)
{
    Value map = row.value.object;
    const Value source = map.find(from) ? *map.find(from) : Value(to.find('.') == std::string::npos ? "B:rgba" : "B:A");
    map.erase(from);
    if (!to.empty())
        map.set(to, source);
    row.set(map);
}

void draw(const ParameterRow& row)
{
    const std::vector<std::string> sources = shuffle_sources(row.editor.inspection);
    const float left = ImFloor(row.width * 0.3f);
    const float right = row.width - left - px(20) - ImGui::GetFrameHeight() - px(3);
    const std::string rgba = "RGBA";
    for (std::size_t index = 0; index < rgba.size(); ++index) {
        ImGui::Dummy({left, ImGui::GetFrameHeight()});
        draw_text({ImGui::GetItemRectMin(), ImGui::GetItemRectMax() - px(4, 0)}, rgba.substr(index, 1),
                  color::channels[index], 1, Font::Strong);
        draw_source(row, rgba.substr(index, 1), sources, right);
    }
    for (const auto& entry : row.value.object.object() ? *row.value.object.object() : Value::Object()) {
        const std::string& output = entry.first;
        if (output.size() == 1 && rgba.find(output) != std::string::npos)
            continue;
        if (std::string renamed = output; text_field(row.name() + ".output." + output, renamed, left))
            rename_output(row, output, renamed);
        draw_source(row, output, sources, right);
        ImGui::SameLine(0, px(3));
        if (icon_button(row.name() + ".remove." + output, Icon::Close, "Remove this output"))
            rename_output(row, output, {});
    }
    if (std::string added;
        text_field(row.name() + ".add", added, left + px(20) + right, "Add a layer, or a channel such as mask.A"))
        rename_output(row, added, added);
}

const bool registered = register_parameter_widget({2, suits, draw, true});

} // namespace
} // namespace pragmatte
