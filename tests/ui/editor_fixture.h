// An editor without a window.
#pragma once

#include "tests/support/files.h"
#include "tests/support/test_image.h"
#include "ui/model/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::test {

/// The built-in operators, and before them those of a folder.
std::shared_ptr<const Library> library_with(const std::string& plugins = {});
std::shared_ptr<Engine> cpu_engine();

/// From the text under `"nodes"`.
Graph graph_of(std::string_view nodes);
/// Writes a float EXR of 64 × 48 pixels, and returns its path.
std::string write_image(const std::string& path, const Formula& formula);

/// Runs the session's background work until a condition holds.
void run_until(Session& session, const std::function<bool()>& holds);
/// Answers the first question that is waiting.
void answer(Editor& editor, const std::string& label);
/// Answers the file browser.
void choose(Editor& editor, const std::string& path);

class EditorTest : public testing::Test {
protected:
    /// Starts afresh from these nodes, laid out where they lack a position.
    void load(std::string_view nodes);
    const Node& node(const std::string& name) const { return editor.graph().nodes.at(name); }
    /// As JSON; `null` where the node states nothing.
    std::string stated(const std::string& name, std::string_view parameter) const;
    const std::string& last_message() const { return editor.messages().at(editor.messages().size() - 1).text; }

    Editor editor{library_with(), cpu_engine()};
};

} // namespace pragmatte::test
