#pragma once

#include "batch/job/job.h"
#include "batch/run/worker_place.h"

namespace shadecast {

/// Renders the assets that a supervisor sends to standard input, until that ends.
void run_worker(const Job& job, const WorkerPlace& place);

}  // namespace shadecast
