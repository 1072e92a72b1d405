// The strip of frames: ticks, in and out points, keys, what is cached, and the playhead.
#pragma once

#include "ui/viewer/model/viewer.h"
#include "ui/widgets/theme.h"

namespace pragmatte {

class Ruler {
public:
    /// An item of that size at the cursor. Dragging it scrubs, or moves an in or out point.
    void draw(Editor& editor, Viewer& viewer, ImVec2 size);

private:
    enum class Held { Playhead, In, Out };
    Held held_ = Held::Playhead;
};

} // namespace pragmatte
