#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/backend.h"

namespace shadecast {

/// What a supervisor tells a worker about the machine.
struct WorkerPlace {
  Backend backend = Backend::automatic;
  std::optional<int> device;  ///< Absent means the first GPU that works.
  int workers = 1;            ///< That share the cores.
};

/// The arguments with which this same program runs `run_worker` for the job.
using WorkerArguments = std::function<std::vector<std::string>(const WorkerPlace&)>;

}  // namespace shadecast
