#include "host/tools/verify/properties.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/operator_values.h"
#include "host/engine/execute/blame.h"
#include "host/engine/execute/dry_run.h"
#include "host/graph/animation.h"
#include "host/graph/parameters.h"
#include "host/graph/project.h"
#include "host/tools/verify/test_plate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>

namespace pragmatte {
namespace {

/// Between two runs of the same kernels.
constexpr Tolerance rounding{2e-5};
/// Between kernels that may contract and approximate differently.
constexpr Tolerance between_partitions{1e-4, 1e-3};
constexpr Tolerance between_devices{1e-3, 2e-3};

const std::string never_faults = "it does not crash or hang";

/// What one property is checked on.
struct Case {
    const Setting& setting;
    Take take;
    HostImage whole;

    std::string caption() const { return setting.caption + (take.cropped ? ", small boxes" : ""); }
};

OperatorHandle with_frame_bounds(const Operator& op)
{
    Operator copy = op;
    copy.definition.bounds.clear();
    return std::make_shared<Operator>(std::move(copy));
}

class Examiner {
public:
    Examiner(const Trial& trial, const Library& library, Device& device, Device* reference)
        : trial_(trial), device_(device), reference_(reference), graph_(trial, library),
          unbounded_({with_frame_bounds(*trial.op), trial.params, trial.project}, library)
    {
    }

    Verdict run(Menus menus)
    {
        const std::vector<Setting> settings = number_settings(trial_);
        for (int input = 0; input < definition_.max_inputs; ++input)
            verdict_.specimens.push_back(
                {"input: " + definition_.inputs[input].label, graph_.render_input(device_, {trial_.params}, input)});
        is_open(never_faults);
        try {
            for (const Setting& setting : settings)
                check_setting(setting, Partition::ByNode, &setting == &settings[1]);
            for (const Setting& setting : output_settings(trial_, settings[1]))
                check_setting(setting, Partition::ByNode, false);
            if (menus != Menus::Defaults)
                check_menus(settings[1], menus == Menus::Every ? Partition::ByNode : Partition::Prebuilt);
            check_programs(settings);
            if (menus != Menus::Defaults)
                check_programs_of_menus(settings);
            check_proxy(settings[1]);
            check_range_ends(settings[1]);
        } catch (const NodeFault& fault) {
            // What held until then was not tried in full.
            std::erase_if(verdict_.findings, [](const Finding& found) { return found.outcome != Outcome::Fails; });
            fail(never_faults, fault.cause());
        }
        return std::move(verdict_);
    }

private:
    Finding& finding(const std::string& property)
    {
        const auto is_it = [&](const Finding& listed) { return listed.property == property; };
        const auto found = std::find_if(verdict_.findings.begin(), verdict_.findings.end(), is_it);
        return found != verdict_.findings.end() ? *found : verdict_.findings.emplace_back(Finding{property});
    }

    /// Whether there is anything to check: the property applies, and has not failed yet.
    bool is_open(const std::string& property, bool applies = true, const std::string& why_not = {})
    {
        if (!applies)
            finding(property) = {property, Outcome::Skipped, why_not};
        return finding(property).outcome == Outcome::Holds;
    }

    void fail(const std::string& property, const std::string& how)
    {
        finding(property) = {property, Outcome::Fails, fmt::format("with {}: {}", trying_, how)};
    }

    void start_trying(const std::string& caption, const Take& take)
    {
        trying_ = fmt::format("{}{} {}", caption, take.cropped ? ", small boxes" : "", to_json(take.params));
    }

    void compare(const std::string& property, const HostImage& actual, const HostImage& expected, const Box& region,
                 const Tolerance& tolerance, std::string_view advice = {})
    {
        const auto how = difference(actual, expected, region, is_deterministic_ ? Tolerance{} : tolerance);
        if (!how || !is_open(property))
            return;
        fail(property, *how + std::string(advice));
        verdict_.specimens.push_back({"FAILS: " + property, actual});
        verdict_.specimens.push_back({"should be", expected});
    }

    void check_setting(const Setting& setting, Partition partition, bool shows_small_boxes)
    {
        check_case(setting, {setting.params, false, partition}, true);
        if (definition_.max_inputs > 0)
            check_case(setting, {setting.params, true, partition}, shows_small_boxes);
    }

    void check_menus(const Setting& base, Partition partition)
    {
        const std::vector<Setting> settings = menu_settings(trial_, base);
        if (const std::string property = "prebuilt = compiled";
            partition == Partition::Prebuilt && !settings.empty() && is_open(property)) {
            start_trying(base.caption, {base.params});
            const HostImage prebuilt = graph_.render(device_, {base.params, false, partition});
            compare(property, prebuilt, graph_.render(device_, {base.params}), prebuilt.box, between_partitions);
        }
        for (const Setting& setting : settings)
            check_setting(setting, partition, false);
    }

    void check_case(const Setting& setting, const Take& take, bool is_shown)
    {
        start_trying(setting.caption, take);
        // The CPU goes first: it survives a fault, which costs the GPU its context.
        const HostImage on_reference = reference_ ? graph_.render(*reference_, take) : HostImage{};
        const Case tried{setting, take, graph_.render(device_, take)};
        if (is_shown)
            verdict_.specimens.push_back({tried.caption(), tried.whole});
        check_numbers("no NaN from finite input", tried.whole);
        check_fusion(tried);
        check_devices(tried, on_reference);
        check_regions(tried);
        check_bounds(tried);
        check_mix(tried);
    }

    void check_numbers(const std::string& property, const HostImage& result)
    {
        if (const auto where = find_nan(result); is_open(property) && where) {
            fail(property, *where + ". Look for 0 / 0, a root or logarithm of less than 0, or a variable that is "
                                    "never set.");
            verdict_.specimens.push_back({"FAILS: " + property, result});
        }
    }

    /// In a small region, since the largest sizes are slow.
    void check_range_ends(const Setting& base)
    {
        const std::string property = "the ends of ranges work";
        const std::vector<Setting> settings = extreme_settings(trial_, base);
        is_open(property, !settings.empty(), "it declares none");
        for (const Setting& setting : settings) {
            const Take take{.params = setting.params, .region = {48, 66, 112, 70}};
            start_trying(setting.caption, take);
            for (Device* device : {reference_, &device_}) {
                try {
                    if (device && is_open(property))
                        check_numbers(property, graph_.render(*device, take));
                } catch (const NodeError& error) {
                    fail(property, error.cause());
                }
            }
        }
    }

    void check_fusion(const Case& tried)
    {
        Take fused = tried.take;
        fused.partition = Partition::Fused;
        if (const std::string property = "fused = unfused";
            tried.take.partition != Partition::Prebuilt && is_open(property))
            compare(property, graph_.render(device_, fused), tried.whole, tried.whole.box, between_partitions);
    }

    void check_devices(const Case& tried, const HostImage& on_reference)
    {
        const std::string property = "CPU = CUDA";
        if (is_open(property, reference_ != nullptr, "no GPU is in use"))
            compare(property, tried.whole, on_reference, tried.whole.box, between_devices);
    }

    /// The neighbour before the operator computes only what is demanded, so a read beyond `reach` finds 0.
    void check_regions(const Case& tried)
    {
        const std::string property = "a region = that part of the whole";
        const Box& box = tried.whole.box;
        const int x = (box.x + box.r) / 2;
        const int y = (box.y + box.t) / 2;
        const std::array<Box, 4> regions{{{x - 37, y - 14, x + 6, y + 21},
                                          {x + 11, y - 9, x + 12, y - 8},
                                          {box.x - 3, box.y - 3, box.x + 18, box.y + 13},
                                          {x + 3, y + 5, box.r + 9, box.t + 2}}};
        for (const Box& region : regions) {
            Take part = tried.take;
            part.region = region;
            if (is_open(property))
                compare(property, graph_.render(device_, part), tried.whole, region, rounding,
                        trial_.op->native ? "" : ". Does it read further than its #pragma reach says?");
        }
    }

    /// A menu called `bbox` is the user's own choice to crop.
    void check_bounds(const Case& tried)
    {
        const std::string property = "declared bounds lose nothing";
        if (is_open(property, !definition_.bounds.empty(), "it declares none") && !tried.take.params.find("bbox")) {
            const HostImage unbounded = unbounded_.render(device_, tried.take);
            const Box region = intersect(unite(tried.whole.box, unbounded.box), tried.whole.format.box());
            compare(property, tried.whole, unbounded, region, rounding, ". Its #pragma bounds is too tight.");
        }
    }

    void check_mix(const Case& tried)
    {
        const std::string property = "mix 0 = the input";
        if (!is_open(property, definition_.has_mask, "it has no mix"))
            return;
        Take unmixed = tried.take;
        unmixed.params.set("mix", 0);
        const HostImage result = graph_.render(device_, unmixed);
        const HostImage input = graph_.render_input(device_, unmixed, 0);
        compare(property, result, input, unite(result.box, input.box), {});
    }

    /// The outcome of each stage's `when` that reads no index. Another outcome is another wiring, which compiles.
    std::vector<bool> wiring_of(const Setting& setting, double time) const
    {
        if (std::ranges::none_of(definition_.stages,
                                 [](const StageDefinition& stage) { return stage.when.has_value(); }))
            return {};
        Parameters parameters(definition_);
        for (const ParameterDefinition& parameter : definition_.parameters) {
            if (const Value* stated = setting.params.find(parameter.name); stated && !is_animated(*stated))
                parameters.set(parameter.name, *stated);
        }
        const InputSize plate{1.0 * test_plate_format.width, 1.0 * test_plate_format.height};
        const OperatorValues values(parameters, {time, 1, std::vector(definition_.inputs.size(), plate)});
        std::vector<bool> outcomes;
        for (const StageDefinition& stage : definition_.stages) {
            const auto is_index = [&](const NameUse& use) {
                return std::ranges::count(stage.indices, use.name, &StageIndex::variable) > 0;
            };
            if (stage.when && std::ranges::none_of(stage.when->names(), is_index))
                outcomes.push_back(values.evaluate(*stage.when).is_true());
        }
        return outcomes;
    }

    /// By the programs' keys, because a count of compiles says nothing once the kernel cache has them. An empty box or
    /// a size of 0 may leave kernels out, so a setting only must not need one that the fullest lacks.
    void check_programs(const std::vector<Setting>& settings)
    {
        const std::string property = "no compile when a number changes";
        for (const DeviceKind kind : {DeviceKind::Cpu, DeviceKind::Cuda}) {
            std::set<Hash> all;
            std::size_t most = 0;
            const auto time_of = [&](const Setting& setting) {
                return 3 + 2 * static_cast<double>(&setting - settings.data());
            };
            for (const Setting& setting : settings) {
                start_trying(setting.caption, {setting.params});
                if (wiring_of(setting, time_of(setting)) != wiring_of(settings.back(), time_of(settings.back())))
                    continue;
                std::set<Hash> keys;
                const auto device = open_dry_run(kind, [&](const Program& program) { keys.insert(program.key); });
                graph_.render(*device,
                              {.params = setting.params, .partition = Partition::Fused, .time = time_of(setting)});
                most = std::max(most, keys.size());
                all.merge(keys);
            }
            if (is_open(property) && all.size() > most)
                fail(property, fmt::format("other numbers need {} more kernels", all.size() - most));
        }
    }

    void check_programs_of_menus(const std::vector<Setting>& settings)
    {
        std::map<std::string, std::vector<Setting>> by_entry;
        for (const Setting& numbers : settings)
            for (const Setting& setting : menu_settings(trial_, numbers))
                by_entry[setting.caption].push_back(setting);
        for (const auto& [caption, of_entry] : by_entry)
            check_programs(of_entry);
    }

    void check_proxy(const Setting& setting)
    {
        const std::string property = "a proxy has the scaled format";
        is_open(property);
        start_trying(setting.caption + ", at half size", {setting.params});
        const Format wanted = scaled(graph_.render(device_, {setting.params}).format, 0.5);
        const HostImage proxy = graph_.render(device_, {.params = setting.params, .scale = 0.5});
        verdict_.specimens.push_back({"half-size proxy", proxy});
        const Format& found = proxy.format;
        if (std::abs(found.width - wanted.width) > 1 || std::abs(found.height - wanted.height) > 1)
            finding(property) = {property, Outcome::Fails,
                                 fmt::format("at half size it is {} × {}, not {} × {}", found.width, found.height,
                                             wanted.width, wanted.height)};
    }

    const Trial& trial_;
    const OpDefinition& definition_ = trial_.op->definition;
    const bool is_deterministic_ =
        read_project({{}, trial_.project}).float_mode.value_or(definition_.float_mode) == FloatMode::Deterministic;
    Device& device_;
    Device* reference_;
    TrialGraph graph_;
    TrialGraph unbounded_;
    /// The setting that is being rendered, for messages.
    std::string trying_;
    Verdict verdict_;
};

} // namespace

bool Verdict::holds() const
{
    return std::none_of(findings.begin(), findings.end(), [](auto& found) { return found.outcome == Outcome::Fails; });
}

Verdict check_properties(const Trial& trial, const Library& library, Device& device, Device* reference, Menus menus)
{
    return Examiner(trial, library, device, reference).run(menus);
}

void compile_programs(const Trial& trial, const Library& library, DeviceKind kind,
                      const std::function<void(const Program&)>& compile)
{
    const auto device = open_dry_run(kind, compile);
    TrialGraph graph(trial, library);
    const Setting setting = number_settings(trial)[1];
    graph.render(*device, {setting.params});
    for (const Setting& output : output_settings(trial, setting))
        graph.render(*device, {output.params});
}

void check_device(const Library& library, Device& device)
{
    TrialGraph graph({internal_operator("host/tools/verify/kernels/host_pass.cu")}, library);
    const Take take{.params = Value::Object{{"gain", 2}}, .partition = Partition::Fused};
    HostImage expected = graph.render_input(device, take, 0);
    for (HostImage::Color& pixel : expected.pixels)
        std::transform(pixel.begin(), pixel.end(), pixel.begin(), [](float value) { return 2 * value; });
    if (const auto how = difference(graph.render(device, take), expected, expected.box, rounding))
        throw DeviceError(fmt::format("{} renders wrongly: {}", device.name(), *how));
}

} // namespace pragmatte
