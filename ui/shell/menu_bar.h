// The menu bar, and the keys of its entries that work wherever the pointer is.
#pragma once

#include "ui/dialogs/dialogs.h"
#include "ui/model/session.h"

namespace pragmatte {

void draw_menu_bar(Session& session, Dialogs& dialogs);
void menu_hotkeys(Session& session, Dialogs& dialogs);

} // namespace pragmatte
