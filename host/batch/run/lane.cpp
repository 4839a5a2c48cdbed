#include "batch/run/lane.h"

#include <csignal>
#include <thread>

namespace shadecast {
namespace {

using Verb = Message::Verb;

constexpr Seconds poll_interval{0.1};
/// Time in which this process did not run either, as in a suspended job, is not held against a
/// worker.
constexpr Seconds longest_step{1.0};
constexpr Seconds time_to_start{120.0}, time_to_exit{10.0};
/// Assets that wait in the worker's pipe, so that no thread idles while we answer.
constexpr std::size_t queued_ahead = 2;
constexpr std::size_t errors_kept = 400;
constexpr int max_idle_losses = 3;
/// After so many new assets in a row, the GPU is more likely at fault than they are.
constexpr int max_faults_in_a_row = 10;
/// A watchdog may strike once because another program was busy. This many times, it will go on.
constexpr int max_outages_in_a_row = 3;

std::string last_words(std::string errors) {
  errors.erase(0, errors.size() - std::min(errors.size(), errors_kept));
  std::replace(errors.begin(), errors.end(), '\n', ' ');
  errors.erase(errors.find_last_not_of(' ') + 1);
  return errors.empty() ? "" : "; it said: " + errors;
}

}  // namespace

Lane::Lane(const Job& job, Ledger& ledger, Path program, WorkerArguments arguments,
           WorkerPlace place)
    : job_(job),
      ledger_(ledger),
      program_(std::move(program)),
      arguments_(std::move(arguments)),
      place_(place) {}

void Lane::run() {
  while (!run_one_worker()) {
  }
  // Stopped early, and the worker is dead.
  for (const auto& entry : in_flight_) remove_unfinished(entry.second.input);
}

bool Lane::run_one_worker() {
  ChildProcess worker(program_, arguments_(place_));
  window_ = 0;
  age_ = last_heard_ = Seconds(0.0);
  gpu_fault_.clear();
  outage_.clear();
  auto before = std::chrono::steady_clock::now();
  bool open = true, overdue = false;
  while (open && !overdue && !ledger_.stopped()) {
    if (window_ > 0) {
      send_work(worker);
      if (in_flight_.empty()) {
        worker.finish(time_to_exit);
        return true;
      }
    }
    open = worker.exchange(poll_interval);
    const auto now = std::chrono::steady_clock::now();
    age_ += std::min<Seconds>(now - std::exchange(before, now), longest_step);
    while (const auto message = Message::take(worker.output)) handle(*message);
    if (worker.errors.size() > 2 * errors_kept)
      worker.errors.erase(0, worker.errors.size() - errors_kept);
    overdue = anything_overdue();
  }
  if (ledger_.stopped()) return true;

  const ExitStatus status = worker.finish(overdue ? Seconds(0.0) : time_to_exit);
  // Slurm and init signal all processes of a job, and ours may come a moment later.
  if (status.signal == SIGTERM || status.signal == SIGINT)
    std::this_thread::sleep_for(5 * poll_interval);
  if (ledger_.stopped()) return true;
  if (!outage_.empty()) {
    settle_outage();
  } else if (!gpu_fault_.empty()) {
    settle_loss(failure_kind::gpu_fault, gpu_fault_);
  } else if (overdue) {
    settle_loss(failure_kind::timeout,
                fmt::format("{} {} s; if it only needs longer, raise --timeout",
                            job_.options.timeout_seconds ? "an asset was not finished in"
                                                         : "the worker made no progress for",
                            job_.patience_seconds()));
  } else {
    settle_loss(failure_kind::crash,
                fmt::format("the worker {}{}{}", status.describe(),
                            status.signal == SIGKILL ? "; it may have run out of memory" : "",
                            last_words(worker.errors)));
  }
  return false;
}

void Lane::send_work(ChildProcess& worker) {
  std::string orders;
  const auto order = [&](Input input, bool alone) {
    orders += Message{Verb::render, next_number_, {input.source, input.name}}.encode();
    in_flight_[next_number_++] = {std::move(input), alone};
  };
  const auto take = [](std::deque<Input>& queue) {
    Input input = std::move(queue.front());
    queue.pop_front();
    return input;
  };
  if (!suspects_.empty() && in_flight_.empty()) order(take(suspects_), true);
  const bool on_trial = !in_flight_.empty() && in_flight_.begin()->second.alone;
  while (!on_trial && in_flight_.size() < window_) {
    std::optional<Input> input = returned_.empty() ? ledger_.next() : take(returned_);
    if (!input) break;
    order(std::move(*input), false);
  }
  for (auto& entry : in_flight_) entry.second.had_company |= in_flight_.size() > 1;
  if (!orders.empty()) worker.feed(Blob::from(std::move(orders)));
}

void Lane::handle(const Message& message) {
  last_heard_ = age_;
  const auto& [first, second] = message.texts;
  if (message.verb == Verb::fatal) return ledger_.stop(first);
  if (message.verb == Verb::warning) return ledger_.warn(first);
  if (message.verb == Verb::no_gpu) {
    if (!announced_) throw NoUsableGpu(first);
    return ledger_.stop(first);
  }
  if (message.verb == Verb::fault) {
    if (gpu_fault_.empty()) gpu_fault_ = first;
    return;
  }
  if (message.verb == Verb::outage) {
    outage_ = first;
    return;
  }
  if (message.verb == Verb::ready) {
    window_ = message.number + queued_ahead;
    // A replacement takes the same processor, so that a failing GPU never turns into the CPU.
    if (may_use_gpu(place_.backend)) place_.backend = second.empty() ? Backend::cpu : Backend::cuda;
    if (!second.empty()) place_.device = std::stoi(second);
    const bool worth_naming = !second.empty() && (place_.workers > 1 || place_.device != 0);
    if (!std::exchange(announced_, true)) {
      ledger_.worker_ready(first, worth_naming ? place_.device : std::nullopt);
    }
    return;
  }
  const auto found = in_flight_.find(message.number);
  if (found == in_flight_.end()) return;
  InFlight& asset = found->second;
  if (!std::exchange(asset.begun, true) || !job_.options.timeout_seconds) asset.counted_from = age_;
  idle_losses_ = 0;
  if (message.verb == Verb::busy) return;
  if (message.verb == Verb::done) {
    faults_in_a_row_ = outages_in_a_row_ = 0;
    ledger_.rendered(asset.input, std::stoull(first), second);
  } else if (message.verb == Verb::skipped) {
    ledger_.skipped(asset.input);
  } else {
    ledger_.failed(asset.input, first, second);
  }
  in_flight_.erase(found);
}

bool Lane::is_overdue(const InFlight& asset) const {
  return asset.begun && (age_ - asset.counted_from).count() > job_.patience_seconds();
}

bool Lane::anything_overdue() const {
  // A worker can also hang before it has begun anything.
  if (age_ - last_heard_ > std::max(time_to_start, Seconds(job_.patience_seconds()))) return true;
  return std::ranges::any_of(in_flight_,
                             [&](const auto& entry) { return is_overdue(entry.second); });
}

void Lane::settle_loss(const char* kind, const std::string& cause) {
  const bool hung = std::string_view(kind) == failure_kind::timeout;
  std::size_t suspected = 0, blamed = 0;
  for (auto& [number, asset] : std::exchange(in_flight_, {})) {
    const bool involved = hung ? is_overdue(asset) : asset.begun;
    if (involved && (asset.alone || (hung && !asset.had_company))) {
      blame(asset.input, kind, cause);
      ++blamed;
    } else {
      (involved || asset.alone ? suspects_ : returned_).push_back(std::move(asset.input));
      suspected += involved ? 1 : 0;
    }
  }
  if (suspected > 0) {
    ledger_.warn(fmt::format("{}. Trying the assets in flight again, one at a time", cause));
  } else if (blamed == 0 && ++idle_losses_ >= max_idle_losses) {
    throw Error("no worker will run: {}", cause);
  }
}

void Lane::settle_outage() {
  if (++outages_in_a_row_ >= max_outages_in_a_row) {
    for (const auto& entry : in_flight_) remove_unfinished(entry.second.input);
    throw Error("{}", outage_);
  }
  ledger_.warn(fmt::format("{}. Trying the assets in flight again", outage_));
  for (auto& [number, asset] : std::exchange(in_flight_, {})) {
    (asset.alone ? suspects_ : returned_).push_back(std::move(asset.input));
  }
}

void Lane::blame(const Input& input, const char* kind, const std::string& cause) {
  remove_unfinished(input);
  const bool is_new =
      ledger_.failed(input, kind, fmt::format("{}: {}", input.source.string(), cause));
  // Known culprits do not count, or enough of them would stop every later run at the same place.
  if (is_new && !gpu_fault_.empty() && ++faults_in_a_row_ >= max_faults_in_a_row) {
    throw Error("the GPU failed on {} assets in a row, so it may be broken: {}", faults_in_a_row_,
                cause);
  }
}

void Lane::remove_unfinished(const Input& input) const {
  shadecast::remove_unfinished(job_.layout, job_.output_of(input.name));
}

}  // namespace shadecast
