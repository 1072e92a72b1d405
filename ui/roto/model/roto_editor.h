// Editing the shapes of the current roto node: what the viewer's tool and the shape list share. Outlines are given and
// taken as they lie on the picture, with their shape's transform and feather applied.
#pragma once

#include "host/nodes/roto/edit.h"
#include "ui/model/editor.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

class RotoEditor {
public:
    explicit RotoEditor(Editor& editor) : editor_(editor) {}
    /// One for an editor, for as long as anyone holds it, brought up to date with its current node and frame.
    static std::shared_ptr<RotoEditor> of(Editor& editor);

    /// The bottom one first. There are none while they cannot be read, and then `error` says why.
    const std::vector<Shape>& shapes() const { return shapes_; }
    const std::vector<Outline>& outlines() const { return outlines_; }
    const std::vector<Parameters>& properties() const { return properties_; }
    const std::string& error() const { return error_; }
    void set_pixel_aspect(double pixel_aspect);

    std::optional<std::size_t> selected() const { return selected_; }
    void select(std::optional<std::size_t> shape);
    /// Of the selected shape.
    PointSet points;
    /// The selected points, or with none, all of them.
    PointSet points_or_all() const;

    /// Adds a shape on top, with a key at the current frame, and selects it.
    void add(std::string_view stem, const Outline& outline);

    /// These work on the selected shape, and do nothing without one. A keyed shape gets a key where it changes.
    void reshape(const std::string& label, const Outline& outline, Undo undo = Undo::Step);
    void insert_point_at(const OutlinePlace& place);
    /// The selected points, or the shape if there are none or too few would be left.
    void remove();
    void duplicate();
    /// Up the list for a positive `places`.
    void reorder(int places);
    void rename(const std::string& name);
    void toggle_key();
    void set_property(const ParameterDefinition& property, std::span<const double> numbers, Undo undo = Undo::Step);
    void toggle_property_key(const ParameterDefinition& property);
    /// Keys the shape's transform from a tracker; with an empty name, resets it. The outline stays where it was drawn.
    void follow(const std::string& tracker);

private:
    void refresh();
    Matrix matrix_of(const Shape& shape, double frame) const;
    void edit_list(const std::string& label, const std::function<void(Value::Array&)>& change, Undo undo = Undo::Step);
    void edit_shape(const std::string& label, const std::function<void(Shape&)>& change, Undo undo = Undo::Step);

    Editor& editor_;
    double pixel_aspect_ = 1;
    std::optional<std::size_t> selected_;

    /// What the rest was worked out from.
    std::string path_;
    std::uint64_t revision_ = 0;
    int frame_ = 0;
    std::vector<Shape> shapes_;
    std::vector<Outline> outlines_;
    std::vector<Parameters> properties_;
    std::string error_;
};

} // namespace pragmatte
