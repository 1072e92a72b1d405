// For any operator: a handle on each parameter with `hint position`.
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
            const std::span<const double> numbers = node.parameters.numbers(parameter.name);
            // Four numbers are two points, such as the corners of a box.
            const std::size_t points = numbers.size() == 4 ? 2 : numbers.size() >= 2 ? 1 : 0;
            for (std::size_t i = 0; i < points; ++i) {
                const std::string name = i == 0 ? parameter.name : parameter.name + ".2";
                const HandleStyle style{.shape = HandleShape::Circle, .label = parameter.label};
                if (const auto to = canvas.handle(name, to_point(numbers.subspan(2 * i)), style)) {
                    std::vector<double> moved(numbers.begin(), numbers.end());
                    moved[2 * i] = to->x;
                    moved[2 * i + 1] = to->y;
                    node.set(parameter.name, moved);
                }
            }
        }
    }
};

const bool registered = register_viewer_tool<PositionsTool>("");

} // namespace
} // namespace pragmatte
