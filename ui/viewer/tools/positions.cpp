// For any operator: a handle on each parameter with `hint position`. Four numbers are a box.
#include "ui/viewer/box_handles.h"
#include "ui/viewer/tool.h"

namespace pragmatte {
namespace {

class PositionsTool : public ViewerTool {
public:
    void draw(Canvas& canvas) override
    {
        const ToolNode& node = *canvas.node;
        for (const ParameterDefinition& parameter : node.parameters.definition().parameters) {
            if (!parameter.has(Hint::Position) || parameter.has(Hint::Hidden) || parameter.has(Hint::Invisible))
                continue;
            std::vector<double> numbers = node.parameters.value(parameter.name).numbers;
            if (parameter.type == ValueType::Float4) {
                if (const auto sides =
                        edit_box(canvas, parameter.name, {numbers[0], numbers[1], numbers[2], numbers[3]}))
                    node.set(parameter.name, std::vector(sides->begin(), sides->end()));
            } else if (parameter.type == ValueType::Float2 || parameter.type == ValueType::Float3) {
                const HandleStyle style{.shape = HandleShape::Circle, .label = parameter.label};
                if (const auto to = canvas.handle(parameter.name, to_point(numbers), style)) {
                    numbers[0] = to->x;
                    numbers[1] = to->y;
                    node.set(parameter.name, numbers);
                }
            }
        }
    }
};

const bool registered = register_viewer_tool<PositionsTool>("");

} // namespace
} // namespace pragmatte
