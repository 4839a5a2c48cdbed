#pragma once

#include <chrono>
#include <mutex>

#include "kernel/scene/renderer.h"

namespace shadecast {

/// Shows a long drawing's progress on standard error: in place on a terminal, and otherwise as a
/// line now and then. A short one shows nothing.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void operator()(DrawProgress now);

 private:
  std::mutex mutex_;
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace shadecast
