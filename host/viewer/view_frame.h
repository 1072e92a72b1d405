// One view, rendered for the screen: a picture, or what went wrong.
#pragma once

#include "host/viewer/bitmap.h"
#include "host/viewer/scopes.h"
#include "host/viewer/view.h"

#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

struct ViewFailure {
    /// Empty if no node is to blame.
    std::string node;
    std::string cause;
    bool of_device = false;
};

struct ViewFrame {
    /// Frames with the same key look the same.
    Hash key;
    ViewDescription description;
    Bitmap pixels;
    std::optional<Scopes> scopes;
    std::optional<ViewFailure> failure;

    std::size_t bytes() const
    {
        return sizeof *this + pixels.bytes.size() +
               (scopes ? scopes->waveform.bytes.size() + scopes->vectorscope.bytes.size() : 0);
    }
};

} // namespace pragmatte
