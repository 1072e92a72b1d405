// The controls that panels share. A `name` is the ImGui id and the landmark, such as `viewer.exposure`; it is not
// shown.
#pragma once

#include "pragma_parser/definition.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pragmatte {

/// Shows text as it is: `%` and `##` mean nothing.
void label(std::string_view text, ImU32 ink = color::text, Font face = Font::Regular);
/// For the last item, once the pointer has rested on it.
void tooltip(std::string_view text);

/// A flat square button, lit while `on`.
bool icon_button(const std::string& name, Icon icon, std::string_view tip, bool on = false);
/// The same with a word on it.
bool toggle_button(const std::string& name, std::string_view text, std::string_view tip, bool on);

/// A drop-down menu. Returns the entry that was picked. A width of 0 fits the text.
std::optional<int> menu(const std::string& name, std::string_view shown, std::span<const std::string> entries,
                        float width = 0);

struct NumberStyle {
    /// With a range the field is a slider, filled up to its value.
    std::optional<Range> range;
    bool whole = false;
    ImU32 ink = color::text;
    /// A dim word at the left, such as `x`.
    std::string_view prefix;
    ImU32 prefix_ink = color::faint_text;
};

enum class Change { None, Dragged, Entered };

/// Drag it (finer with Shift), or click it and type a number or arithmetic.
Change number_field(const std::string& name, double& value, float width, const NumberStyle& style = {});

/// Reports a change when the user presses Enter or leaves the field.
bool text_field(const std::string& name, std::string& text, float width, std::string_view hint = {});

/// A row of controls across the window, on the bar colour. Put `ImGui::SameLine()` between them.
void begin_toolbar(const char* name);
void end_toolbar();
/// A thin upright line between groups of a toolbar, with `SameLine` on both sides.
void toolbar_divider();

} // namespace pragmatte
