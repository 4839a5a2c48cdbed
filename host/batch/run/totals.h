#pragma once

#include <string>
#include <vector>

namespace shadecast {

/// How far a run has come.
struct Totals {
  std::size_t rendered = 0;
  std::size_t skipped = 0;  ///< Finished by an earlier run.
  std::size_t failed = 0;
  std::size_t warned = 0;  ///< Rendered with a repair that may show.
  std::size_t views = 0;
  std::size_t other_files = 0;
  std::vector<std::string> unsupported;  ///< Those of them that are 3D files, in this shard.
  double seconds = 0.0;
  std::vector<std::string> hardware;  ///< One for each worker.
  std::string failure_log;

  int signal = 0;     ///< That stopped the run, or 0.
  std::string error;  ///< That stopped the run, or empty.

  std::size_t settled() const { return rendered + skipped + failed; }
};

}  // namespace shadecast
