// The system's window, its OpenGL context and the ImGui context that draws in it.
#pragma once

#include "ui/shell/input_queue.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

struct GLFWcursor;
struct GLFWwindow;

namespace pragmatte {

/// What the system has asked for since it was last taken.
struct WindowNews {
    bool close = false;
    bool repaint = false;
    bool focused = false;
    std::vector<std::string> dropped;
};

struct WindowPlace {
    /// 0 fills the screen.
    int width = 0;
    int height = 0;
    bool maximized = true;
};

/// There is one at a time.
class MainWindow {
public:
    /// Throws Error without a display or OpenGL 3.2.
    explicit MainWindow(const WindowPlace& place);
    ~MainWindow();
    MainWindow(const MainWindow&) = delete;
    MainWindow& operator=(const MainWindow&) = delete;

    InputQueue input;

    /// Sleeps until an event, `interrupt`, or for so many seconds.
    void wait(std::optional<double> seconds);
    /// Any thread may call it.
    static void interrupt();
    WindowNews take_news();

    /// How much larger than at 96 dots an inch things should be on this screen.
    float natural_scale() const;
    /// Between frames.
    void set_scale(float scale);
    void set_title(const std::string& title);
    void hide();
    WindowPlace place() const;
    /// Of the top left corner, on the screen.
    ImVec2 origin() const;

    void begin_frame();
    /// Shows the last frame that ImGui has rendered.
    void present();

private:
    void listen();
    void show_cursor();

    GLFWwindow* window_ = nullptr;
    std::array<GLFWcursor*, ImGuiMouseCursor_COUNT> cursors_{};
    ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;
    WindowNews news_;
    Modifiers modifiers_;
    std::string title_;
    float scale_ = 0;
    double time_ = 0;
};

} // namespace pragmatte
