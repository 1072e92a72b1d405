#include "ui/widgets/landmarks.h"

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace pragmatte {
namespace {

struct Report {
    std::map<std::string, Value> landmarks;
    Value facts = Value::Object{};
};

std::optional<Report> report;

} // namespace

bool reporting()
{
    return report.has_value();
}

void landmark(std::string_view name, const ImRect& place)
{
    if (report)
        report->landmarks.emplace(name, Value::Array{place.Min.x, place.Min.y, place.Max.x, place.Max.y});
}

void landmark(std::string_view name)
{
    if (report && ImGui::IsItemVisible())
        landmark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void report_fact(std::string_view name, Value value)
{
    if (report)
        report->facts.set(name, std::move(value));
}

void begin_report()
{
    report.emplace();
}

Value end_report()
{
    Report done = std::exchange(report, std::nullopt).value_or(Report());
    return Value::Object{{"landmarks", Value::Object(done.landmarks.begin(), done.landmarks.end())},
                         {"facts", std::move(done.facts)}};
}

} // namespace pragmatte
