#pragma once

#include "batch/job/job.h"
#include "batch/run/totals.h"
#include "batch/run/worker_place.h"

namespace shadecast {

/// Runs a batch in one worker process for each device. While it runs it catches SIGINT, SIGTERM and
/// SIGHUP, and returns early for them. It throws only before any work has begun.
Totals run_batch(const Job& job, const WorkerArguments& worker_arguments, bool quiet);

}  // namespace shadecast
