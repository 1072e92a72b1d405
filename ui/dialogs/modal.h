// What all dialogs share.
#pragma once

#include "ui/widgets/controls.h"

#include <optional>
#include <span>
#include <string>

namespace pragmatte {

/// Opens it if need be, in the middle of the window, under its title. A height of 0 fits the content. It stays for as
/// long as it is begun on each frame.
void begin_modal(const std::string& title, ImVec2 size);
void end_modal();
/// After the dialogs of a frame.
void close_abandoned_modal();

/// A row at the right, whose first button is the main one. Returns the one that was pressed: Enter presses the first,
/// and Escape the last. Their landmarks are `dialog.LABEL`.
std::optional<int> modal_buttons(std::span<const std::string> labels);

} // namespace pragmatte
