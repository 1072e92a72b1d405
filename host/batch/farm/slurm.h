// A pass of tasks as a Slurm job array.
#pragma once

#include "host/batch/farm/farm_plan.h"
#include "host/batch/farm/snapshot.h"
#include "host/core/device/device.h"

#include <span>
#include <string>
#include <vector>

namespace pragmatte {

struct SlurmSettings {
    /// The `pragmatte` that the nodes run.
    std::string program;
    /// The same for every task, as devices differ in the last bits.
    DeviceKind device = DeviceKind::Cpu;
    /// Lets a task that is run again keep its finished frames.
    bool skip_existing = false;
    /// Further flags for `render`, and for `sbatch`.
    std::vector<std::string> render_flags;
    std::vector<std::string> sbatch_options;
};

struct SlurmJob {
    std::string script_file;
    std::string script;
    /// Without the script's name.
    std::vector<std::string> command;
};

/// `pass` counts from 1. Throws Error.
SlurmJob make_job(const Snapshot& snapshot, int pass, std::span<const FarmTask> tasks, const SlurmSettings& settings);

struct SubmittedJob {
    std::string id;
    /// Empty for the local one.
    std::string cluster;
};

/// With `after`, it goes to that job's cluster, and only starts if that job succeeds. Throws Error with what Slurm
/// said.
SubmittedJob submit(const SlurmJob& job, const SubmittedJob* after);

/// Returns once none of the jobs, which are on one cluster, is waiting or running. Throws Error if Slurm stays out of
/// reach.
void wait_for(std::span<const SubmittedJob> jobs);

/// Whether these options, or sbatch's variables in the environment, do.
bool asks_for_gpu(std::span<const std::string> sbatch_options);

/// The words as a shell reads them back, whatever is in them.
std::string shell_words(std::span<const std::string> words);

} // namespace pragmatte
