#include "batch/run/supervisor.h"

#include <unistd.h>

#include <csignal>
#include <future>
#include <numeric>
#include <thread>

#include "batch/job/recipe.h"
#include "batch/run/lane.h"
#include "batch/store/revisions.h"
#include "gpu/device/gpus.h"
#include "io/programs.h"

namespace shadecast {
namespace {

std::atomic<int> caught_signal = 0;

/// Each is caught once, so a second Ctrl-C ends the program at once.
class StopSignals {
 public:
  StopSignals() {
    caught_signal = 0;
    struct sigaction action {};
    action.sa_handler = [](int signal) { caught_signal = signal; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (std::size_t i = 0; i < std::size(signals); ++i) {
      ::sigaction(signals[i], nullptr, &earlier_[i]);
      if (earlier_[i].sa_handler != SIG_IGN)
        ::sigaction(signals[i], &action, nullptr);  // As by nohup.
    }
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    for (std::size_t i = 0; i < std::size(signals); ++i)
      ::sigaction(signals[i], &earlier_[i], nullptr);
  }

 private:
  static constexpr int signals[] = {SIGINT, SIGTERM, SIGHUP};
  struct sigaction earlier_[std::size(signals)] = {};
};

/// One for each worker. Only workers start a GPU, since a context takes much of its memory.
std::vector<WorkerPlace> places_of(const Job& job) {
  WorkerPlace only{job.render.backend};
  if (job.devices.size() == 1) only.device = job.devices[0];
  const bool several = job.all_devices || job.devices.size() > 1;
  if (!several || !may_use_gpu(only.backend)) return {only};
  const std::size_t gpus = survey_gpus().gpus.size();
  if (gpus == 0) return {only};
  std::vector<int> devices = job.devices;
  if (job.all_devices) {
    devices.resize(gpus);
    std::iota(devices.begin(), devices.end(), 0);
  }
  std::vector<WorkerPlace> places;
  for (const int device : devices) {
    places.push_back({Backend::cuda, device, static_cast<int>(devices.size())});
  }
  return places;
}

/// Runs a lane in each place. A GPU that does not work is left out, and if that is all of them, the
/// CPU stands in where the job allows it.
class Lanes {
 public:
  Lanes(const Job& job, Ledger& ledger, const WorkerArguments& arguments, std::size_t count)
      : job_(job), ledger_(ledger), arguments_(arguments), hopeful_(count) {}

  void run(const WorkerPlace& place) {
    try {
      Lane(job_, ledger_, own_binary(), arguments_, place).run();
    } catch (const NoUsableGpu& error) {
      if (--hopeful_ > 0) return ledger_.warn(error.reason);
      if (job_.render.backend == Backend::cuda) return ledger_.stop(error.what());
      ledger_.warn(cpu_warning(error.reason));
      run({Backend::cpu});
    } catch (const std::exception& error) {
      ledger_.stop(error.what());
    }
  }

 private:
  const Job& job_;
  Ledger& ledger_;
  const WorkerArguments& arguments_;
  std::atomic<std::size_t> hopeful_;
};

/// A second pass over the inputs, which only the time left needs.
void count_inputs(const std::stop_token& stop, const Job& job, Ledger& ledger) {
  try {
    InputStream inputs(job, false);
    std::size_t count = 0;
    while (const auto found = inputs.next()) {
      if (stop.stop_requested()) return;
      count += found->is_unsupported ? 0 : 1;
    }
    ledger.expect(count);
  } catch (const std::exception&) {
    return;  // The first pass meets the same fault, and reports it.
  }
}

void prepare_output(const Path& folder) {
  make_folder(folder);
  if (::access(folder.c_str(), W_OK | X_OK) != 0) throw WriteError(folder, errno);
}

}  // namespace

Totals run_batch(const Job& job, const WorkerArguments& worker_arguments, bool quiet) {
  require_inputs(job);
  if (!job.has_only_scenes()) Recipe::for_assets(job);  // Throws for a mistake in the template.
  const std::vector<WorkerPlace> places = places_of(job);
  prepare_output(job.options.output);
  if (job.options.redraw) mark_if_other_revisions_remain(job.options.output);

  const StopSignals stop_signals;
  Ledger ledger(job, quiet);
  Lanes runner(job, ledger, worker_arguments, places.size());
  std::vector<std::future<void>> lanes;
  for (const WorkerPlace& place : places) {
    lanes.push_back(std::async(std::launch::async, &Lanes::run, &runner, place));
  }
  {
    std::jthread counter;
    if (!quiet && can_be_read_twice(job))
      counter = std::jthread(count_inputs, std::cref(job), std::ref(ledger));
    int patience = 30;
    for (const std::future<void>& lane : lanes) {
      while (lane.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (caught_signal != 0) {
          ledger.stop({}, caught_signal);
          // A lane can be stuck reading a pipe. Ending at once is safe, only less tidy.
          if (--patience == 0) std::raise(caught_signal);
        }
        ledger.show_progress();
      }
    }
  }
  if (job.options.redraw && !ledger.stopped()) mark_if_other_revisions_remain(job.options.output);
  return ledger.close();
}

}  // namespace shadecast
