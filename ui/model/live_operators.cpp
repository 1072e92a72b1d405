#include "ui/model/live_operators.h"

#include "host/base/error.h"
#include "host/evaluate/evaluator.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

namespace pragmatte {
namespace {

/// The compiler's message, if the operator does not compile for the renderer's device.
std::optional<std::string> compile_error(const OperatorHandle& op, const Library& library, Renderer& renderer)
{
    Graph trial{.project = Value::Object{{"format", Value::Array{8, 8}}}};
    trial.nodes["source"] = {"constant"};
    trial.nodes["trial"] = {op->definition.name, std::vector<std::string>(op->definition.max_inputs, "source")};
    for (const ParameterDefinition& parameter : op->definition.parameters)
        if (parameter.type == ValueType::String && parameter.name.ends_with("_layer"))
            trial.nodes["trial"].params.set(parameter.name, "rgba");
    try {
        Evaluator evaluator(trial, library);
        std::vector<RenderTarget> targets;
        for (const auto& [name, channel] : evaluator.picture("trial", 1).channels)
            if (channel.stage != no_stage)
                targets.push_back({channel.stage, {0, 0, 8, 8}});
        renderer.render(evaluator.stages(), targets, {.fusion = Fusion::None, .keep = Keep::Nothing});
    } catch (const NodeError& error) {
        return error.cause();
    } catch (const std::exception& error) {
        return error.what();
    }
    return std::nullopt;
}

} // namespace

LiveOperators::LiveOperators(Editor& editor)
    : editor_(editor), on_disk_(editor.library()), in_use_(editor.scene().library),
      watch_([this] { editor_.mailbox.post([this] { refresh(); }); })
{
    publish(nullptr, errors(), {});
    watch_files();
}

void LiveOperators::refresh()
{
    worker_.follow([this, engine = editor_.scene().engine](const Cancellation&) { reload(engine->renderer); });
}

void LiveOperators::watch_files() const
{
    for (const std::string& folder : on_disk_.folders())
        watch_.add_with_subfolders(folder);
    for (const auto& [name, op] : on_disk_.operators())
        for (const SourceFile& file : op->source.files)
            watch_.add(std::filesystem::path(file.path).parent_path());
}

LiveOperators::Errors LiveOperators::errors() const
{
    Errors found;
    for (const BrokenOperator& broken : on_disk_.broken())
        found.emplace(broken.name, broken.error);
    for (const auto& [name, rejected] : rejected_)
        found.emplace(name, rejected.error);
    return found;
}

void LiveOperators::reload(Renderer& renderer)
{
    watch_files();
    std::optional<Library> reloaded = on_disk_.reloaded();
    if (!reloaded)
        return;
    on_disk_ = std::move(*reloaded);
    watch_files();
    std::erase_if(rejected_, [this](const auto& entry) { return on_disk_.find(entry.first) != entry.second.broken; });

    auto library = std::make_shared<Library>(on_disk_);
    std::vector<std::string> changed;
    for (const auto& [name, op] : on_disk_.operators()) {
        const OperatorHandle last_good = in_use_->find(name);
        if (last_good && last_good->hash == op->hash)
            continue;
        if (last_good && !op->group && !rejected_.contains(name))
            if (const std::optional<std::string> error = compile_error(op, on_disk_, renderer))
                rejected_[name] = {op, *error};
        if (rejected_.contains(name))
            library->add(last_good);
        else
            changed.push_back(name);
    }
    in_use_ = library;
    editor_.mailbox.post([this, library, changed, found = errors()] { publish(library, found, changed); });
}

void LiveOperators::publish(std::shared_ptr<const Library> library, const Errors& errors,
                            const std::vector<std::string>& changed)
{
    if (library)
        editor_.set_library(std::move(library));
    if (!changed.empty())
        editor_.say(Message::Kind::Note, fmt::format("Loaded {}", fmt::join(changed, ", ")));
    for (const auto& [name, error] : errors) {
        const auto known = editor_.operator_errors.find(name);
        if (known == editor_.operator_errors.end() || known->second != error)
            editor_.say(Message::Kind::Error, error);
    }
    editor_.operator_errors = errors;
}

} // namespace pragmatte
