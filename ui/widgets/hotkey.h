// Key presses, by the names that menus and the manual use.
#pragma once

#include <string>
#include <string_view>

namespace pragmatte {

/// Whether this frame brought that key, which it then takes, so that it has one effect. Modifiers come in the order
/// `Ctrl+Alt+Shift+`, and must match. Keys are `A`, `1`, `.`, `F5`, `Left`, `Right`, `Up`, `Down`, `Home`, `End`,
/// `PageUp`, `PageDown`, `Space`, `Tab`, `Enter`, `Escape`, `Delete` and `Backspace`. A held key repeats.
bool hotkey(std::string_view chord);

/// For the event loop: the frame's key, or an empty one.
void offer_hotkey(std::string chord);

} // namespace pragmatte
