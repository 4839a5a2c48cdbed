#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>

#include "batch/inputs/input_stream.h"
#include "batch/run/pipeline_list.h"
#include "batch/run/progress.h"
#include "batch/store/failure_log.h"

namespace shadecast {

/// Hands out a run's inputs and books what became of each. Any thread may call it.
class Ledger {
 public:
  Ledger(const Job& job, bool quiet);

  /// Empty once all have been handed out. Those with a problem are booked as failed instead.
  std::optional<Input> next();

  void worker_ready(const std::string& hardware, std::optional<int> device);
  void rendered(const Input& input, std::size_t views, std::string_view warning);
  void skipped(const Input& input);
  /// Returns false if an earlier run had the same failure.
  bool failed(const Input& input, std::string_view kind, std::string_view cause);
  void warn(std::string_view text);

  /// Ends the run early. The first reason is kept.
  void stop(std::string error, int signal = 0);
  bool stopped() const { return stopped_; }

  void expect(std::size_t inputs);
  void show_progress();

  /// Call it once, after all other threads have ended.
  Totals close();

 private:
  void unsupported(const Input& input);
  void note_time();

  std::mutex input_mutex_;  // Apart from the other, since reading a list can block.
  const Job& job_;
  InputStream inputs_;

  std::mutex mutex_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Totals totals_;
  std::set<std::string> unread_;
  std::optional<std::size_t> expected_;
  FailureLog failures_;
  PipelineList list_;
  Progress progress_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace shadecast
