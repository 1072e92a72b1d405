#include "cli/command.h"
#include "cli/shared/batch_flags.h"
#include "cli/shared/pack_flags.h"
#include "host/batch/farm/slurm.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/core/base/installation.h"
#include "host/core/base/process.h"

#include <fmt/format.h>

#include <ctime>
#include <filesystem>
#include <map>
#include <random>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

class Submit : public Command {
    FarmRequest request_;
    SlurmSettings settings_;
    PackFlags pack_;
    std::string job_folder_;
    bool wait_ = false;
    bool dry_run_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        declare_frames(options, request_.frames);
        declare_writes(options, request_.writes);
        options.option("--chunk", "N", request_.chunk, "Frames to a task; by default 10", 1);
        options.flag("--overwrite", request_.overwrite, "Render files that are already there too");
        options.flag("--wait", wait_, "Wait for the job, and report the frames that failed");
        options.flag("--dry-run", dry_run_, "Print the job; write and submit nothing");
        options.option("--job-folder", "FOLDER", job_folder_, "For snapshots and logs; by default farm/ by the graph");
        flags.declare_engine(options);
        pack_.declare(options);
        flags.declare_kernel_packs(options);
        options.rest(settings_.sbatch_options, "Options for sbatch");
    }

    ExitStatus run() override
    {
        complete_settings();
        const Library library = flags.open_library();
        const Graph graph = flags.open_graph(library);
        const FarmPlan plan = plan_farm(graph, library, request_);
        if (plan.existing_files > 0)
            fmt::print("Files already there: {} (--overwrite renders them again)\n", plan.existing_files);
        if (plan.passes.empty()) {
            fmt::print("Nothing to submit\n");
            return ExitStatus::Success;
        }

        const Snapshot snapshot = make_snapshot(graph, library, new_job_folder());
        if (!dry_run_ && !find_program("sbatch"))
            throw Error("cannot submit: Slurm's sbatch is not on the PATH");
        for (const std::string& pack : kernel_packs(graph, library, snapshot))
            settings_.render_flags.insert(settings_.render_flags.end(), {"--kernels", pack});
        std::vector<SlurmJob> jobs;
        jobs.reserve(plan.passes.size());
        for (const auto& tasks : plan.passes)
            jobs.push_back(make_job(snapshot, static_cast<int>(jobs.size()) + 1, tasks, settings_));
        if (dry_run_) {
            for (const SlurmJob& job : jobs)
                fmt::print("{}\n# {} {}\n", job.script, shell_words(job.command), shell_words({&job.script_file, 1}));
            return ExitStatus::Success;
        }

        const std::vector<SubmittedJob> submitted = submit_all(snapshot, jobs, plan);
        if (!wait_)
            return ExitStatus::Success;
        wait_for(submitted);
        return report(plan, snapshot);
    }

    void complete_settings()
    {
        if (flags.device != "auto" && flags.device != "cpu" && flags.device != "cuda")
            throw UsageError(fmt::format("a job's device is cpu or cuda, not \"{}\"", flags.device));
        const bool gpu = flags.device == "cuda" || (flags.device == "auto" && asks_for_gpu(settings_.sbatch_options));
        settings_.device = gpu ? DeviceKind::Cuda : DeviceKind::Cpu;
        settings_.program = installed_program("pragmatte");
        if (pack_.targets.empty())
            pack_.add_target(gpu ? "cuda" : "cpu");
        for (const std::string& target : pack_.targets)
            if (device_of_target(target) != settings_.device)
                throw UsageError(fmt::format("the job's device is {}, which does not run {}: see --device",
                                             gpu ? "cuda" : "cpu", target));
        settings_.skip_existing = !request_.overwrite;
        auto& passed = settings_.render_flags;
        if (flags.no_fuse)
            passed.emplace_back("--no-fuse");
        if (flags.threads > 0)
            passed.insert(passed.end(), {"-m", std::to_string(flags.threads)});
        if (flags.memory > 0)
            passed.insert(passed.end(), {"--memory", std::to_string(flags.memory)});
    }

    /// The packs that the tasks use: those that were given, or else one that is compiled now, into the job's folder.
    std::vector<std::string> kernel_packs(const Graph& graph, const Library& library, const Snapshot& snapshot) const
    {
        std::vector<std::string> files;
        for (const auto& given : flags.device_options().packs)
            files.push_back(absolute_path(given->file()));
        if (!files.empty())
            return files;
        const std::string file = snapshot.folder + "/kernels.pack";
        if (dry_run_)
            return {file};
        // Scripts read the job's number from standard output.
        fmt::print(stderr, "Compiling the kernels for {}\n", fmt::join(pack_.targets, ", "));
        KernelPack pack;
        try {
            pack = pack_.build(graph, library, request_, flags);
        } catch (const std::runtime_error& problem) {
            // The nodes may have the compiler or the files that this machine lacks.
            print_warning(
                fmt::format("each task will compile its own kernels, as that failed here: {}", problem.what()));
            return {};
        }
        pack.save(file);
        return {file};
    }

    std::string new_job_folder() const
    {
        const fs::path graph = flags.graph_file;
        const std::time_t now = std::time(nullptr);
        std::array<char, 32> stamp{};
        std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
        return (job_folder_.empty() ? graph.parent_path() / "farm" : fs::path(job_folder_)) /
               fmt::format("{}-{}-{:04x}", graph.stem().string(), stamp.data(), std::random_device()() & 0xffff);
    }

    static std::vector<SubmittedJob> submit_all(const Snapshot& snapshot, const std::vector<SlurmJob>& jobs,
                                                const FarmPlan& plan)
    {
        save(snapshot);
        std::vector<SubmittedJob> submitted;
        for (const SlurmJob& job : jobs) {
            submitted.push_back(submit(job, submitted.empty() ? nullptr : &submitted.back()));
            const std::size_t tasks = plan.passes[submitted.size() - 1].size();
            fmt::print("Submitted job {} with {} task{}\n", submitted.back().id, tasks, tasks == 1 ? "" : "s");
        }
        fmt::print("The snapshot and the logs are in {}\n", snapshot.folder);
        std::fflush(stdout);
        return submitted;
    }

    static ExitStatus report(const FarmPlan& plan, const Snapshot& snapshot)
    {
        std::map<std::string, std::vector<int>> failed;
        for (const ExpectedFile& file : plan.files)
            if (!file.was_made())
                failed[file.write].insert(failed[file.write].end(), file.frames.begin(), file.frames.end());
        for (const auto& [write, frames] : failed)
            print_error(fmt::format("node \"{}\": frames {} failed; the logs are in {}", write, describe_frames(frames),
                                    snapshot.folder));
        if (failed.empty())
            fmt::print("Files rendered: {}\n", plan.files.size());
        return failed.empty() ? ExitStatus::Success : ExitStatus::Failure;
    }
};

const bool registered = register_command<Submit>("submit", "Render on a Slurm farm");

} // namespace
} // namespace pragmatte
