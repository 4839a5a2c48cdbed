#pragma once

#include <deque>
#include <map>

#include "batch/run/ledger.h"
#include "batch/run/message.h"
#include "batch/run/worker_place.h"
#include "io/child_process.h"

namespace shadecast {

/// Keeps one worker process supplied, and replaces it when it dies or hangs. The assets that it was
/// working on are then tried one at a time, so that only the guilty one fails.
class Lane {
 public:
  Lane(const Job& job, Ledger& ledger, Path program, WorkerArguments arguments, WorkerPlace place);

  /// Returns when the inputs are used up or the ledger is stopped. Throws if no worker will run:
  /// NoUsableGpu, if that is why and the lane has taken no input.
  void run();

 private:
  struct InFlight {
    Input input;
    bool alone = false;
    bool begun = false;
    bool had_company = false;
    Seconds counted_from{0.0};  ///< Its start under --timeout, and otherwise its last progress.
  };

  /// Returns false if the worker was lost.
  bool run_one_worker();
  void send_work(ChildProcess& worker);
  void handle(const Message& message);
  bool is_overdue(const InFlight& asset) const;
  bool anything_overdue() const;
  void settle_loss(const char* kind, const std::string& cause);
  /// Puts the assets in flight back in line, under no suspicion.
  void settle_outage();
  void blame(const Input& input, const char* kind, const std::string& cause);
  void remove_unfinished(const Input& input) const;

  const Job& job_;
  Ledger& ledger_;
  Path program_;
  WorkerArguments arguments_;
  WorkerPlace place_;

  std::deque<Input> suspects_;  ///< To be tried alone.
  std::deque<Input> returned_;  ///< Sent to a lost worker, but not under suspicion.
  bool announced_ = false;
  int idle_losses_ = 0;
  int faults_in_a_row_ = 0;
  int outages_in_a_row_ = 0;

  // Of the present worker.
  std::map<std::uint64_t, InFlight> in_flight_;
  std::uint64_t next_number_ = 0;
  std::size_t window_ = 0;  ///< How many assets it may hold; 0 until it is ready.
  Seconds age_{0.0};
  Seconds last_heard_{0.0};
  std::string gpu_fault_;
  std::string outage_;
};

}  // namespace shadecast
