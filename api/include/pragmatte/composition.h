// A graph that a program loads, changes and renders to memory.
#pragma once

#include <pragmatte/engine.h>
#include <pragmatte/vectors.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::api {

struct RenderSettings {
    /// By default the project's first.
    std::optional<double> frame = {};
    /// A layer, or one channel, which fills x.
    std::string layer = "rgba";
    /// The proxy factor: 1 over a whole number, such as 0.5.
    double scale = 1;
};

/// The pixels of a node's format, premultiplied and in the working space, the bottom row first.
struct Frame {
    Extent extent;
    double pixel_aspect = 1;
    std::vector<Float4> pixels;
    std::vector<std::string> warnings;

    const Float4& operator()(int x, int y) const { return pixels[static_cast<std::size_t>(y) * extent.width + x]; }
};

/// Several threads may render at once, while none changes it.
class Composition {
public:
    /// Both throw if the graph is not valid.
    static Composition load(const Engine& engine, const std::string& file);
    static Composition parse(const Engine& engine, std::string_view json);

    Composition(Composition&& other) noexcept;
    Composition& operator=(Composition&& other) noexcept;
    ~Composition();

    /// `name` is `NODE.PARAMETER` or `project.KEY`. A text is read as `--set` reads it: a string, a menu's entry, or
    /// JSON such as keys. What would make the graph invalid throws, and changes nothing.
    void set(std::string_view name, double number);
    void set(std::string_view name, const std::vector<double>& numbers);
    void set(std::string_view name, const std::string& text);
    void set(std::string_view name, std::initializer_list<double> numbers) { set(name, std::vector(numbers)); }
    /// Gives `${NAME}` in paths a value.
    void set_variable(std::string_view name, std::string_view value);

    int first_frame() const;
    int last_frame() const;

    /// Computes only what has changed since earlier renders on the same engine. It writes no file.
    Frame render(const std::string& node, const RenderSettings& settings = {}) const;

private:
    struct State;
    explicit Composition(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace pragmatte::api
