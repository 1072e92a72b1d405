// The event loop. It sleeps until something happens, builds frames until they settle, and paints only if the picture on
// the screen would change.
#pragma once

#include "ui/model/session.h"
#include "ui/shell/window.h"

namespace pragmatte {

WindowPlace remembered_place(const Settings& settings);

/// Returns once the user has quit.
void run_editor(Session& session, MainWindow& window);

} // namespace pragmatte
