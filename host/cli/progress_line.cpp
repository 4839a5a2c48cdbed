#include "cli/progress_line.h"

#include <fmt/core.h>

#include "batch/run/progress.h"

namespace shadecast {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

ProgressLine::ProgressLine()
    : on_terminal_(is_terminal()), due_(Clock::now() + (on_terminal_ ? 1s : 10s)) {}

ProgressLine::~ProgressLine() {
  if (shown_ && on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void ProgressLine::operator()(DrawProgress now) {
  const std::lock_guard lock(mutex_);
  if (Clock::now() < due_) return;
  due_ = Clock::now() + (on_terminal_ ? 200ms : 30s);
  shown_ = true;
  const std::string text = fmt::format("{} {:.0f}%", now.stage_name(), 100.0 * now.share);
  std::fputs((on_terminal_ ? "\r" + text + "\x1b[K" : text + "\n").c_str(), stderr);
}

}  // namespace shadecast
