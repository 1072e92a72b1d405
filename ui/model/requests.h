// What the model asks of the user. The shell shows each as a dialog; a test answers it directly.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pragmatte {

struct Answer {
    std::string label;
    /// May be empty.
    std::function<void()> action;
};

struct Question {
    std::string title;
    std::string text;
    /// Enter gives the first, and Escape the last.
    std::vector<Answer> answers;
};

struct FileRequest {
    enum class Purpose { Open, OpenSeveral, Save };
    enum class Kind { Images, Graphs, Any };

    std::string title;
    Purpose purpose = Purpose::Open;
    Kind kind = Kind::Images;
    /// A file or folder to start at; by default where the last one of its kind ended.
    std::string start;
    /// Gets absolute paths, at least one. A sequence is its pattern.
    std::function<void(const std::vector<std::string>& paths)> chosen;
};

} // namespace pragmatte
