#pragma once

#include <optional>

#include "batch/run/totals.h"

namespace shadecast {

/// Whether standard error can redraw a line.
bool is_terminal();

/// Shows a run on standard error: a bar on a terminal, and a line now and then in a log.
class Progress {
 public:
  explicit Progress(bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase_bar(); }

  /// `expected` is absent while the inputs are still being counted.
  void update(const Totals& totals, std::optional<std::size_t> expected);

  /// A line of its own, above the bar. `note` is silent in a quiet run.
  void note(std::string_view text);
  void warn(std::string_view text);

 private:
  void erase_bar();

  bool quiet_;
  bool on_terminal_;
  bool bar_shown_ = false;
  double next_line_seconds_;
  /// When rendering began. A resumed run first races through what is finished.
  double first_work_seconds_ = 0.0;
  std::size_t skipped_before_ = 0;
};

/// The closing lines, for people.
std::string summary_text(const Totals& totals);
std::string summary_json(const Totals& totals);

/// With control characters spelt out, so that no file name can steer the terminal or fake a line.
std::string one_line(std::string_view text);

}  // namespace shadecast
