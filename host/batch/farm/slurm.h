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

/// Returns the job's id. With `after`, it only starts if that job succeeds. Throws Error with what Slurm said.
std::string submit(const SlurmJob& job, const std::string& after);

/// Returns once none of the jobs is waiting or running. Throws Error if Slurm stays out of reach.
void wait_for(std::span<const std::string> job_ids);

bool asks_for_gpu(std::span<const std::string> sbatch_options);

/// The words as a shell reads them back, whatever is in them.
std::string shell_words(std::span<const std::string> words);

} // namespace pragmatte
