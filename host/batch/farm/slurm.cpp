#include "host/batch/farm/slurm.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/core/base/process.h"
#include "pragma_parser/characters.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <thread>

namespace pragmatte {
namespace {

std::string replaced(std::string_view text, char from, std::string_view to)
{
    std::string result;
    for (const char letter : text)
        result += letter == from ? to : std::string_view(&letter, 1);
    return result;
}

std::string shell_word(const std::string& word)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const bool is_plain = !word.empty() && word.find_first_not_of(plain) == std::string::npos;
    // sbatch refuses a script with a carriage return in it.
    return is_plain ? word : "'" + replaced(replaced(word, '\'', R"('\'')"), '\r', R"('$'\r'')") + "'";
}

std::string script_of(const Snapshot& snapshot, std::span<const FarmTask> tasks, const SlurmSettings& settings)
{
    std::vector<std::string> command{
        settings.program,     "render", snapshot.graph_file, "--relative-to",
        snapshot.relative_to, "--cont", "--device",          settings.device == DeviceKind::Cuda ? "cuda" : "cpu"};
    for (const std::string& folder : snapshot.plugin_folders)
        command.insert(command.end(), {"--plugins", folder});
    command.insert(command.end(), settings.render_flags.begin(), settings.render_flags.end());

    std::string script = "#!/bin/bash\nset -eu\n\ncase $SLURM_ARRAY_TASK_ID in\n";
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        const std::string words[] = {"--frames=" + describe_frames(tasks[i].frames),
                                     fmt::format("--writes={}", fmt::join(tasks[i].writes, ","))};
        script += fmt::format("{}) set -- {} ;;\n", i, shell_words(words));
    }
    script += "esac\n\n# Only the snapshot counts.\nunset PRAGMATTE_PLUGIN_PATH OCIO\n";
    script += fmt::format("export XDG_DATA_HOME={}\n\n", shell_word(snapshot.folder));

    // A task keeps to what Slurm gave it, where the node does not enforce that.
    const auto lacks = [&](std::string_view flag) { return std::ranges::count(command, flag) == 0; };
    if (lacks("-m"))
        script += "set -- \"$@\" ${SLURM_CPUS_ON_NODE:+-m $SLURM_CPUS_ON_NODE}\n";
    if (lacks("--memory") && settings.device == DeviceKind::Cpu)
        script += "[ \"${SLURM_MEM_PER_NODE:-0}\" -lt 2 ] || set -- \"$@\" --memory $((SLURM_MEM_PER_NODE / 2))M\n";
    return script + fmt::format("exec {} \"$@\"\n", shell_words(command));
}

} // namespace

SlurmJob make_job(const Snapshot& snapshot, int pass, std::span<const FarmTask> tasks, const SlurmSettings& settings)
{
    if (snapshot.folder.find('\\') != std::string::npos)
        throw Error(fmt::format("Slurm cannot write logs to \"{}\", which has a backslash in it: choose another "
                                "folder with --job-folder",
                                snapshot.folder));
    std::vector<std::string> command{
        "sbatch",
        "--parsable",
        fmt::format("--array=0-{}", tasks.size() - 1),
        "--job-name=" + std::filesystem::path(snapshot.graph_file).stem().string(),
        "--chdir=/",
        fmt::format("--output={}/pass{}-task%a.log", replaced(snapshot.folder, '%', "%%"), pass)};
    if (settings.device == DeviceKind::Cuda && !asks_for_gpu(settings.sbatch_options))
        command.emplace_back("--gres=gpu:1");
    command.insert(command.end(), settings.sbatch_options.begin(), settings.sbatch_options.end());
    return {fmt::format("{}/pass{}.sh", snapshot.folder, pass), script_of(snapshot, tasks, settings), command};
}

std::string submit(const SlurmJob& job, const std::string& after)
{
    write_file(job.script_file, job.script);
    std::vector<std::string> command = job.command;
    if (!after.empty())
        command.insert(command.end(), {"--dependency=afterok:" + after, "--kill-on-invalid-dep=yes"});
    command.push_back(job.script_file);
    const ProcessResult result = run_process(command);
    // On a federation the cluster's name follows the id.
    std::string id = result.output.substr(0, result.output.find_first_not_of("0123456789"));
    if (result.status != 0 || id.empty())
        throw Error(fmt::format("Slurm did not take the job: {}", without_outer_space(result.errors + result.output)));
    return id;
}

void wait_for(std::span<const std::string> job_ids)
{
    using namespace std::chrono_literals;
    constexpr int most_failures = 20;
    auto pause = 250ms;
    for (int failures = 0;; pause = std::min(pause * 5 / 4, 15'000ms)) {
        std::this_thread::sleep_for(pause);
        const ProcessResult result =
            run_process({"squeue", "--noheader", "--format=%i", fmt::format("--jobs={}", fmt::join(job_ids, ","))});
        // Slurm forgets a job some minutes after its end.
        if (result.status == 0 ? result.output.empty() : result.errors.find("Invalid job id") != std::string::npos)
            return;
        failures = result.status == 0 ? 0 : failures + 1;
        if (failures == most_failures)
            throw Error(fmt::format("cannot follow the job, which may still be running: {}",
                                    without_outer_space(result.errors)));
    }
}

bool asks_for_gpu(std::span<const std::string> sbatch_options)
{
    for (std::size_t i = 0; i < sbatch_options.size(); ++i) {
        const std::string& option = sbatch_options[i];
        const bool is_resource = option.starts_with("--gres=") || (i > 0 && sbatch_options[i - 1] == "--gres");
        if (option.starts_with("--gpus") || option.starts_with("-G") ||
            (is_resource && option.find("gpu") != std::string::npos))
            return true;
    }
    return false;
}

std::string shell_words(std::span<const std::string> words)
{
    std::string line;
    for (const std::string& word : words)
        line += (line.empty() ? "" : " ") + shell_word(word);
    return line;
}

} // namespace pragmatte
