#include "host/nodes/geometry/filter.h"

namespace pragmatte {

double radius_of(Filter filter)
{
    switch (filter) {
    case Filter::Impulse:
    case Filter::Box:
        return 0.5;
    case Filter::Bilinear:
    case Filter::Cubic:
        return 1;
    case Filter::Lanczos6:
        return 3;
    default:
        return 2;
    }
}

std::string with_filter_menu(std::string_view declaration)
{
    return R"(
#pragma parmhelp filter "Keys, Simon, Rifman and Lanczos sharpen, and can ring; Mitchell and Parzen soften."
#pragma choice   filter impulse Impulse bilinear Bilinear box Box lanczos4 Lanczos4 lanczos6 Lanczos6 cubic Cubic
#pragma choice   filter keys Keys simon Simon rifman Rifman mitchell Mitchell parzen Parzen
)" + std::string(declaration);
}

} // namespace pragmatte
