#include "batch/run/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <utility>

#include "io/json.h"

namespace shadecast {
namespace {

constexpr double first_line_seconds = 10.0, seconds_between_lines = 30.0;

/// A log that cannot be written is no reason to stop rendering, so this never throws.
void show(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string status(const Totals& totals, std::optional<std::size_t> expected,
                   double working_seconds) {
  std::string text =
      fmt::format("{}/{} assets", totals.settled(), expected ? std::to_string(*expected) : "?");
  if (totals.failed > 0) text += fmt::format(", {} failed", totals.failed);
  if (totals.rendered == 0 || working_seconds <= 0.0) return text;
  const double rate = (totals.rendered + totals.failed) / working_seconds;
  text += fmt::format(", {:.{}f}/s, {:.0f} views/s", rate, rate < 1.0 ? 3 : 1,
                      totals.views / working_seconds);
  if (expected) text += fmt::format(", {} left", clock_time((*expected - totals.settled()) / rate));
  return text;
}

}  // namespace

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Progress::Progress(bool quiet)
    : quiet_(quiet), on_terminal_(is_terminal()), next_line_seconds_(first_line_seconds) {}

void Progress::update(const Totals& totals, std::optional<std::size_t> expected) {
  if (quiet_) return;
  if (totals.rendered == 0 && totals.skipped != skipped_before_)
    first_work_seconds_ = totals.seconds;
  skipped_before_ = totals.skipped;
  if (expected) expected = std::max(*expected, totals.settled());
  std::string text = status(totals, expected, totals.seconds - first_work_seconds_);
  if (!on_terminal_) {
    if (totals.seconds < next_line_seconds_) return;
    next_line_seconds_ = totals.seconds + seconds_between_lines;
    return note(fmt::format("{} {}", clock_time(totals.seconds), text));
  }
  const std::size_t columns = terminal_columns() - 1, width = columns / 4;
  const std::size_t filled = expected.value_or(0) > 0 ? width * totals.settled() / *expected : 0;
  text = fmt::format("[{}{}] {}", std::string(filled, '#'), std::string(width - filled, '-'), text);
  show(fmt::format("\r{}\x1b[K", text.substr(0, columns)));
  bar_shown_ = true;
}

void Progress::note(std::string_view text) {
  if (!quiet_) warn(text);
}

void Progress::warn(std::string_view text) {
  erase_bar();
  show(one_line(text) + '\n');
}

void Progress::erase_bar() {
  if (std::exchange(bar_shown_, false)) show("\r\x1b[K");
}

std::string summary_text(const Totals& totals) {
  std::string text = fmt::format("Rendered {} ({}) in {:.1f} s", counted(totals.rendered, "asset"),
                                 counted(totals.views, "view"), totals.seconds);
  if (totals.rendered > 0) {
    text += fmt::format(": {:.1f} assets/s, {:.0f} views/s", totals.rendered / totals.seconds,
                        totals.views / totals.seconds);
  }
  text += '\n';
  if (totals.skipped > 0)
    text += fmt::format("Finished earlier: {}\n", counted(totals.skipped, "asset"));
  if (totals.warned > 0) {
    text +=
        fmt::format("Repaired: {}; shadecast report shows them\n", counted(totals.warned, "asset"));
  }
  if (totals.other_files > 0) {
    text += fmt::format("Not assets: {} (textures, or unsupported formats)\n",
                        counted(totals.other_files, "file"));
  }
  if (!totals.unsupported.empty()) {
    const std::size_t count = totals.unsupported.size(), named = std::min<std::size_t>(count, 10);
    text += fmt::format("Not read: {} of unsupported formats:", counted(count, "3D file"));
    for (std::size_t i = 0; i < named; ++i)
      text += (i == 0 ? " " : ", ") + one_line(totals.unsupported[i]);
    text += named < count ? ", and the others named above\n" : "\n";
  }
  if (totals.failed > 0) {
    text += fmt::format("Failed: {}, listed in {}\n", counted(totals.failed, "asset"),
                        one_line(totals.failure_log));
  }
  if (totals.signal != 0 || !totals.error.empty())
    text += "Stopped early; a later run goes on from here\n";
  return text;
}

std::string summary_json(const Totals& totals) {
  return json_file({{"rendered", totals.rendered},
                    {"skipped", totals.skipped},
                    {"failed", totals.failed},
                    {"repaired", totals.warned},
                    {"views", totals.views},
                    {"other_files", totals.other_files},
                    {"unsupported", totals.unsupported},
                    {"seconds", json_number(std::round(totals.seconds * 1000.0) / 1000.0)},
                    {"hardware", totals.hardware},
                    {"failure_log", totals.failed > 0 ? Json(totals.failure_log) : Json()},
                    {"complete", totals.signal == 0 && totals.error.empty()},
                    {"error", totals.error.empty() ? Json() : Json(totals.error)}});
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0) {
      line += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
  }
  return line;
}

}  // namespace shadecast
