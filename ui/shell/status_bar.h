// The last message, the work in progress and the device.
#pragma once

#include "ui/model/session.h"

#include <cstddef>

namespace pragmatte {

class StatusBar {
public:
    static float height();

    /// Across the window, from the cursor.
    void draw(Session& session);

private:
    void draw_message(Editor& editor, float width);

    std::size_t messages_seen_ = 0;
    Mailbox::Clock::time_point message_expires_;
};

} // namespace pragmatte
