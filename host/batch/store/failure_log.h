#pragma once

#include <map>
#include <vector>

#include "batch/store/output_file.h"

namespace shadecast {

/// The values of `Failure::kind`.
namespace failure_kind {
inline constexpr const char *input = "input", *duplicate = "duplicate", *load = "load",
                            *render = "render", *write = "write", *crash = "crash",
                            *timeout = "timeout", *gpu_fault = "gpu fault";
}

struct Failure {
  std::string asset;
  std::string source;  ///< Absolute.
  std::string kind;
  std::string cause;
};

/// Each shard has its own, so that none needs a lock.
std::string failure_log_name(int shard, int shard_count);

/// Those of all runs, but for the ones with `other_than` shards.
std::vector<Path> failure_logs_in(const Path& folder, int other_than = 0);

/// The last entry for each source. Lines that are not entries are passed over.
std::vector<Failure> read_failures(const Path& log);

/// A failures*.jsonl file. It gains a line as each asset fails, and on closing loses those that no
/// longer hold.
class FailureLog {
 public:
  /// `older` are the logs of runs with another number of shards, which this one supersedes.
  FailureLog(Path path, std::vector<Path> older);

  /// Returns false if the log had this very failure from an earlier run.
  bool add(const Failure& failure);
  /// Notes that this source is finished.
  void clear(const Path& source);
  /// Does so for the older logs too. Removes a file if nothing is left.
  void close();

  const Path& path() const { return path_; }

 private:
  enum class State : std::uint8_t { earlier, failed, cleared };
  struct Known {
    std::uint64_t line_hash = 0;
    State state = State::earlier;
  };

  void prune(const Path& log);

  Path path_;
  std::vector<Path> older_;
  std::map<std::string, Known> known_;  ///< By the source's JSON spelling.
  bool ends_mid_line_ = false;
  Descriptor output_;
};

}  // namespace shadecast
