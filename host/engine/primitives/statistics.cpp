// statistics(image) and histogram(image, bins, low, high). Blocks survey rows, and one block then sums up their
// tallies. Counts are integers until the end, so they do not depend on the order of counting.
#include "host/engine/primitives/reductions.h"

#include <algorithm>

namespace pragmatte::primitives {
namespace {

constexpr int summary_floats = sizeof(Summary) / sizeof(float);

SurveyArguments survey_of(const PrimitiveCall& call)
{
    // The number of blocks decides the order of the sums, so it must not depend on the device.
    constexpr int most_blocks = 512;
    const Box area = reduced_area(call.images[0]);
    SurveyArguments survey{.area = area};
    survey.blocks = ceil_divide(area.height(), std::max(ceil_divide(area.height(), most_blocks), 1));
    if (call.values.empty())
        return survey;

    constexpr double most_bins = 65536;
    survey.bins = call.values[0][0] >= 1 ? static_cast<int>(std::min(call.values[0][0], most_bins)) : 1;
    survey.low = static_cast<float>(call.values[1][0]);
    survey.scale = static_cast<float>(survey.bins / (call.values[2][0] - call.values[1][0]));
    return survey;
}

std::size_t count_bytes(int bins)
{
    return sizeof(unsigned) * 4 * bins;
}

/// Fills the summary and the counts, as far as the arguments have them.
void survey_image(const Kernels& kernels, SurveyArguments survey)
{
    Buffer tallies(kernels.queue(), 4 * sizeof(Tally) * std::max(survey.blocks, 1));
    if (survey.summary)
        survey.tallies = tallies.on_device(Access::Overwrite);
    if (survey.counts)
        kernels.queue().fill_with_zeros(survey.counts, count_bytes(survey.bins));
    const std::size_t shared_bytes = survey.bins <= most_local_bins ? count_bytes(survey.bins + 1) : 0;
    kernels.launch({"survey_rows", {survey.blocks, 1}, {statistics_lanes, 1}, shared_bytes}, survey);
    if (survey.summary)
        kernels.launch({"summarize", {1, 1}, {statistics_lanes, 1}}, survey);
}

Hasher settings_of(const SurveyArguments& survey)
{
    return Hasher().add(survey.low).add(survey.scale);
}

StageId add_histogram(StageGraph& stages, const PrimitiveCall& call)
{
    const SurveyArguments plan = survey_of(call);
    const auto run = [plan](const TaskContext& context, const Source& source) {
        const Kernels kernels(context, "statistics");
        Buffer counts(context.queue, count_bytes(plan.bins));
        SurveyArguments survey = plan;
        survey.source = source;
        survey.counts = counts.on_device(Access::Overwrite);
        survey.table = context.output.argument(Access::Overwrite).pixels;
        survey_image(kernels, survey);
        const int blocks = ceil_divide(4 * survey.bins, statistics_lanes);
        kernels.launch({"counts_to_floats", {blocks, 1}, {statistics_lanes, 1}}, survey);
    };
    return add_reduction(stages, call, "histogram", "statistics", settings_of(plan), {0, 0, 4 * plan.bins, 1}, run);
}

const bool registered =
    register_primitive("statistics", add_statistics) && register_primitive("histogram", add_histogram);

} // namespace

StageId add_statistics(StageGraph& stages, const PrimitiveCall& call)
{
    const SurveyArguments plan = survey_of(call);
    const auto run = [plan](const TaskContext& context, const Source& source) {
        SurveyArguments survey = plan;
        survey.source = source;
        survey.summary = context.output.argument(Access::Overwrite).pixels;
        survey.counts = survey.bins > 0 ? survey.summary + sizeof(Summary) : 0;
        survey_image(Kernels(context, "statistics"), survey);
    };
    return add_reduction(stages, call, "statistics", "statistics", settings_of(plan),
                         {0, 0, summary_floats + 4 * plan.bins, 1}, run);
}

} // namespace pragmatte::primitives
