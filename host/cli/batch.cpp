#include <csignal>

#include "batch/run/progress.h"
#include "batch/run/supervisor.h"
#include "batch/run/worker.h"
#include "cli/arguments.h"

namespace shadecast {

int run(const BatchArguments& arguments) {
  const Job job(arguments.options, {arguments.scene, arguments.files, arguments.backend});
  if (arguments.worker) {
    run_worker(job, *arguments.worker);
    return success;
  }

  const auto worker_arguments = [&](const WorkerPlace& place) {
    std::vector<std::string> words = arguments.words;
    const auto add = [&](const char* option, int value) {
      words.insert(std::ranges::find(words, "batch") + 1, fmt::format("{}={}", option, value));
    };
    add("--worker-backend", static_cast<int>(place.backend));
    add("--worker-count", place.workers);
    if (place.device) add("--worker-device", *place.device);
    return words;
  };
  const Totals totals = run_batch(job, worker_arguments, arguments.quiet);
  if (!arguments.quiet && (totals.settled() > 0 || totals.error.empty())) {
    std::fputs(summary_text(totals).c_str(), stderr);
  }
  if (arguments.json) fmt::print("{}", summary_json(totals));
  if (totals.signal != 0) {
    // Shells and schedulers tell by this that the job was stopped, and did not fail.
    std::fflush(stdout);
    std::raise(totals.signal);
  }
  if (!totals.error.empty()) throw Error("{}", one_line(totals.error));
  return totals.failed == 0 && totals.signal == 0 ? success : failure;
}

}  // namespace shadecast
