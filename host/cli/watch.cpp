#include "cli/watch.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "io/error.h"

namespace shadecast {
namespace {

using WatchClock = std::chrono::steady_clock;

/// Asking is the one way that works on network folders, and with editors that replace a file.
constexpr std::chrono::milliseconds poll_interval{100};

class WatchedFiles {
 public:
  /// A file that is known keeps its older state, so a save during the work is not lost.
  void add(const Provenance& inputs) {
    for (const Stamp& stamp : inputs.dependencies) stamps_.try_emplace(stamp.path, stamp);
    for (const Path file : inputs.named_files) stamps_.try_emplace(file, Stamp::glance(file));
  }

  /// Since the last call.
  bool have_changed() {
    bool changed = false;
    for (auto& [path, known] : stamps_) {
      const Stamp now = Stamp::glance(path);
      changed |= now.bytes != known.bytes || now.modified != known.modified;
      known = now;
    }
    return changed;
  }

 private:
  std::map<Path, Stamp> stamps_;
};

}  // namespace

void watch(const std::function<void(Provenance&)>& work) {
  WatchedFiles files;
  std::string last_error;
  while (true) {
    const WatchClock::time_point start = WatchClock::now();
    WatchClock::time_point retry = WatchClock::time_point::max();
    Provenance inputs;
    try {
      work(inputs);
      last_error.clear();
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (last_error != error.what()) fmt::print(stderr, "shadecast: error: {}\n", error.what());
      last_error = error.what();
      // The cure may lie in a file that the work has not come to note, or that does not exist yet.
      const WatchClock::time_point now = WatchClock::now();
      retry = now + std::max<WatchClock::duration>(10 * poll_interval, 5 * (now - start));
    }
    files.add(inputs);
    while (WatchClock::now() < retry) {
      std::this_thread::sleep_for(poll_interval);
      if (!files.have_changed()) continue;
      last_error.clear();
      // An editor may still be writing.
      do {
        std::this_thread::sleep_for(poll_interval / 2);
      } while (files.have_changed());
      break;
    }
  }
}

}  // namespace shadecast
